// Package ecs is an entity component system with checked locks and a scheduler. It knows nothing of games.
//
// A [World] holds entities, one [Store] for each component type and one [Resource] for each singleton. Both are
// reached through a transaction, a [Tx], which tracks the locks of one goroutine. A lock is held until the scope
// that took it ends; there is nothing to release by hand.
//
//	Make a store or resource        Register, Lookup, RegisterResource
//	Make and destroy entities       World.Spawn, World.Despawn and their namesakes on Tx
//	Get a transaction               World.Do, World.Parallel, a System
//	Lock one type                   Store.Read, Store.Write, Resource.Read, Resource.Write
//	Lock several in a safe order    ReadWrite, ReadBoth, WriteBoth, Tx.Lock
//	Release early                   Tx.Scope
//	Query                           Reader.All, Writer.All, Join, JoinRows, Join3, Runs
//	Follow changes                  Tracked, Writer.DrainDirty, Reader.Generation
//	Run systems                     Scheduler, Access, Analyze
//	Find deadlocks before they bite Options.CheckLockOrder, WriteLockGraph
//
// Misuse is a bug in the program, so it panics with the name of the type involved. A transaction never waits for
// itself, nor systems for one another; only the bodies of [World.Parallel] can deadlock, by the order of their locks.
//
// Go cannot stop a view from outliving its scope. Builds with the race detector or the ecsdebug tag check each use
// of a view; pointers taken from a view are never checked.
//
// The package has no archetypes, relations, observers or serialisation.
package ecs
