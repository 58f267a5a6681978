package ecs

import "math"

const (
	// maxEntity is the last ID that a world hands out.
	maxEntity Entity = math.MaxUint32
	// An index spends at most a small multiple of windowSlack + slotsPerRow*rows slots on direct look-up.
	slotsPerRow = 16
	windowSlack = 1024
	// Despawning shrinks a store that has room for more than smallTable rows and fills under 1/slackRatio of it.
	smallTable = 64
	slackRatio = 8
)
