package source

import "testing"

func TestMeshesShareABoundedMemory(t *testing.T) {
	pool := NewPool(Options{}, 0)
	f := pool.File(0, nil, 4<<20)
	f.reserveMesh()
	f.reserveMesh()
	if pool.meshes.TryAcquire(maxOneMesh) {
		t.Fatal("there is room for two meshes at the limit")
	}
	f.Release()
	if !pool.meshes.TryAcquire(maxMeshMemory) {
		t.Error("the room was not given back")
	}
}

func TestAWorkerDoesNotKeepALargeMesh(t *testing.T) {
	f := NewPool(Options{}, 0).File(0, nil, maxKeptMesh+1)
	f.IsMesh = true
	defer f.Release()
	room, err := f.room()
	if err != nil || len(room) != maxKeptMesh+1 || f.reserved == 0 || f.workers[0].buffer != nil {
		t.Errorf("%d bytes, %d reserved, %d kept: %v", len(room), f.reserved, cap(f.workers[0].buffer), err)
	}
}
