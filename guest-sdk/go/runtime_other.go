//go:build !wasm

package bardo

// Outside Bardo the package only has to compile, for editors and for tests of a gamemode's own logic.

const noHost = "this call works only inside Bardo; test handlers with `bardo test`"

func setClocks(uint64) {}

func hasSlept() bool { return false }

func isTimerDue() bool { return false }
