package bardo

import "unsafe"

// The first three are in the adapter that `bardo build` adds, go_wasi.wat.

//go:wasmimport wasi_snapshot_preview1 bardo_set_time
func setClocks(nanoseconds uint64)

//go:wasmimport wasi_snapshot_preview1 bardo_has_slept
func hasSlept() bool

//go:wasmimport wasi_snapshot_preview1 bardo_keep_last_words
func keepLastWords(at unsafe.Pointer, room, preset uint32)

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

//go:linkname nanotime runtime.nanotime
func nanotime() int64

//go:linkname nextTimer runtime.timeSleepUntil
func nextTimer() int64

//go:linkname tracebackSetting runtime.traceback_cache
var tracebackSetting uint32

var lastWords [4000]byte

func init() {
	tellTime()
	// What no handler can recover, such as a goroutine's panic, ends a library with a bare trap.
	// Without this bit the runtime exits, and the adapter reports what it has printed.
	const crash = 1
	tracebackSetting &^= crash
	preset := copy(lastWords[:], "it called os.Exit or log.Fatal; return from the handler, or panic")
	keepLastWords(unsafe.Pointer(&lastWords), uint32(len(lastWords)), uint32(preset))
}

// isTimerDue is about package time's timers, which fire only when the scheduler runs.
func isTimerDue() bool { return nextTimer() <= nanotime() }

// No call may leave the component while the host is in here, so no other goroutine may run.
//
//go:wasmexport cabi_realloc
//go:nosplit
func reallocate(old, oldSize, _, size uint32) uint32 {
	procPin()
	fresh := cursor{at: allocate(size)}
	if oldSize > 0 {
		copy(fresh.bytes(size), (&cursor{at: old}).bytes(oldSize))
	}
	procUnpin()
	return fresh.at
}
