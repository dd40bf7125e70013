package main

import (
	"slices"
	"testing"

	"bardo"
)

// Logic that makes no call to Bardo can be tested with plain `go test`.
func TestSplit(t *testing.T) {
	killer, helper := bardo.Life{Player: 1}, bardo.Life{Player: 2}
	for _, test := range []struct {
		byKiller, byHelper float64
		want               []share
	}{
		{2, 1, []share{{helper, 33}, {killer, 67}}},
		{0, 1, []share{{helper, 100}}},
		{0, 0, []share{{killer, 100}}},
	} {
		attackers := []bardo.Attacker{{Life: killer, Damage: test.byKiller}, {Life: helper, Damage: test.byHelper}}
		if got := split(100, killer, attackers); !slices.Equal(got, test.want) {
			t.Errorf("damage %v and %v: got %v, want %v", test.byKiller, test.byHelper, got, test.want)
		}
	}
}
