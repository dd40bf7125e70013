// Package bardo is for writing a Bardo gamemode in Go: pass your handlers to [Handle], from an init
// function.
//
// A call that the host turns down returns a [Refusal] and changes nothing. A panic is a fault: the
// handler's effects are discarded, and the next event goes to a fresh instance. Keep what must last
// in [Storage].
//
// Where a value may be absent, "none" is nil for a pointer, and empty for a string or for [JSON].
package bardo

import (
	"fmt"
	"slices"
	"strconv"
)

// PlayerID names a player. Unlike the game's own key, an id is never reused.
type PlayerID uint64

// Refusal is why the host turned a call down. Its text is a code, such as "player-not-dead". Compare
// it with the Err constants.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// A Life will do for its player, as an [Audience] and as a [Holder].
func (life Life) asAudience(c *cursor) uint8 { return AudiencePlayer(life.Player).asAudience(c) }
func (life Life) asHolder(c *cursor) uint8   { return HolderPlayer(life.Player).asHolder(c) }

// Get decodes the value under key into target, and reports whether there is one. If not, target is
// left alone. A value of another shape, such as an older version of the mod wrote, is an error that
// wraps [ErrInvalidData]. Needs `storage`.
func (StorageCalls) Get(key string, target any) (found bool, err error) {
	text, err := storageGet(key)
	if text == "" {
		return false, err
	}
	if err := JSON(text).Decode(target); err != nil {
		// The host logs its own refusals, and knows nothing of this one.
		Log(LevelWarn, fmt.Sprintf("cannot read %q from storage: %v", key, err))
		return true, fmt.Errorf("%w: %w", ErrInvalidData, err)
	}
	return true, nil
}

// Set stores a value under key, as [Encode] has it. Needs `storage`.
func (StorageCalls) Set(key string, value any) error {
	text, _ := Encode(value).MarshalJSON()
	return storageSet(key, string(text))
}

func unwrap[T any](optional *T) (value T, ok bool) {
	if optional == nil {
		return value, false
	}
	return *optional, true
}

// caseNames are those of an enum's constants, in order.
type caseNames []string

func (names caseNames) of(index uint8) string {
	if int(index) < len(names) {
		return names[index]
	}
	return strconv.Itoa(int(index))
}

func (names caseNames) read(text []byte, target *uint8) error {
	index := slices.Index(names, string(text))
	if index < 0 {
		return fmt.Errorf("%q is none of %q", text, []string(names))
	}
	*target = uint8(index)
	return nil
}
