//go:build !(linux && (amd64 || arm64))

package main

import "os"

// peakMemory is measured on 64-bit Linux only.
func peakMemory(*os.ProcessState) int64 { return 0 }
