package bardo

import (
	"fmt"
	"math"
	"time"
	"unicode/utf8"
	"unsafe"
)

// Values cross to and from the host through the arena, as copies. So no address of Go's own heap or
// stack is ever in the host's hands.
var arena struct {
	usual [2 << 10]uint64
	used  uint32
	// Blocks that did not fit in usual.
	large [][]uint64
	// Crossings may overlap, when a goroutine is interrupted in one.
	crossings int
}

// allocate returns the address of zeroed memory, which lasts until every crossing has ended.
func allocate(bytes uint32) uint32 {
	words := bytes/8 + 1
	var block []uint64
	if free := arena.usual[arena.used:]; int(words) <= len(free) {
		block = free[:words]
		arena.used += words
		clear(block)
	} else {
		block = make([]uint64, words)
		arena.large = append(arena.large, block)
	}
	return uint32(uintptr(unsafe.Pointer(&block[0])))
}

func beginCrossing() { arena.crossings++ }

func endCrossing() {
	if arena.crossings--; arena.crossings == 0 {
		arena.used, arena.large = 0, nil
	}
}

// A cursor reads or writes values as the component model lays them out: packed in memory, or flat
// as a function's arguments, where each number has a slot of 8 bytes.
type cursor struct {
	at   uint32
	flat bool
}

// A layout is the room that a type takes, in each of the two forms.
type layout struct{ size, align, slots uint32 }

func newFlat(slots uint32) (cursor, *[16]uint64) {
	at := allocate(8 * slots)
	return cursor{at, true}, (*[16]uint64)(pointer(at))
}

func newPacked(bytes uint32) (c cursor, address uint32) {
	c.at = allocate(bytes)
	return c, c.at
}

func pointer(address uint32) unsafe.Pointer { return unsafe.Add(nil, address) }

func (c *cursor) align(to uint32) { c.at = (c.at + to - 1) &^ (to - 1) }

// next passes over a number of this size, and returns its place.
func (c *cursor) next(size uint32) unsafe.Pointer {
	if c.flat {
		size = 8
	}
	c.align(size)
	c.at += size
	return pointer(c.at - size)
}

// variant moves to a variant's payload. It returns the place of its case, and the address where it
// ends whatever the case.
func (c *cursor) variant(l layout) (which *uint8, end uint32) {
	c.align(l.align)
	end = c.at + l.size
	if c.flat {
		end = c.at + 8*l.slots
	}
	which = (*uint8)(c.next(1))
	c.align(l.align)
	return which, end
}

func (c *cursor) getBool() bool   { return *(*bool)(c.next(1)) }
func (c *cursor) getU8() uint8    { return *(*uint8)(c.next(1)) }
func (c *cursor) getU32() uint32  { return *(*uint32)(c.next(4)) }
func (c *cursor) getU64() uint64  { return *(*uint64)(c.next(8)) }
func (c *cursor) getF64() float64 { return *(*float64)(c.next(8)) }

func (c *cursor) putBool(v bool)   { *(*bool)(c.next(1)) = v }
func (c *cursor) putU8(v uint8)    { *(*uint8)(c.next(1)) = v }
func (c *cursor) putU32(v uint32)  { *(*uint32)(c.next(4)) = v }
func (c *cursor) putU64(v uint64)  { *(*uint64)(c.next(8)) = v }
func (c *cursor) putF64(v float64) { *(*float64)(c.next(8)) = v }

func (c *cursor) getPlayerID() PlayerID  { return PlayerID(c.getU64()) }
func (c *cursor) putPlayerID(v PlayerID) { c.putU64(uint64(v)) }

func (c *cursor) putCase(v, cases uint8, of string) {
	if v >= cases {
		panic(fmt.Sprintf("%d is no %s; use one of its constants", v, of))
	}
	c.putU8(v)
}

// getRefusal reads an interface's error, whose last case holds any other code.
func (c *cursor) getRefusal(known []Refusal) error {
	if which, _ := c.variant(layout{12, 4, 3}); int(*which) < len(known) {
		return known[*which]
	}
	return Refusal(c.getString())
}

func (c *cursor) getList() (items cursor, length uint32) {
	return cursor{at: c.getU32()}, c.getU32()
}

func (c *cursor) putList(length int, itemSize uint32) (items cursor) {
	items.at = allocate(uint32(length) * itemSize)
	c.putU32(items.at)
	c.putU32(uint32(length))
	return items
}

func (c *cursor) bytes(length uint32) []byte { return unsafe.Slice((*byte)(pointer(c.at)), length) }

func (c *cursor) getString() string {
	text, length := c.getList()
	return string(text.bytes(length))
}

func (c *cursor) putString(v string) {
	if !utf8.ValidString(v) {
		panic(fmt.Sprintf("%.40q is not UTF-8; cut text between runes, or use strings.ToValidUTF8", v))
	}
	text := c.putList(len(v), 1)
	copy(text.bytes(uint32(len(v))), v)
}

func (c *cursor) getJSON() JSON  { return JSON(c.getString()) }
func (c *cursor) putJSON(v JSON) { c.putString(string(v)) }

func (c *cursor) getDuration() time.Duration { return time.Duration(c.getU32()) * time.Millisecond }

func (c *cursor) putDuration(v time.Duration) { c.putU32(milliseconds(v)) }

// milliseconds rounds up, so that nothing comes early. As in package time, less than 0 is at once.
func milliseconds(v time.Duration) uint32 {
	if v > math.MaxUint32*time.Millisecond {
		panic(fmt.Sprintf("%v is too long; a delay is at most 49 days", v))
	}
	return uint32((max(v, 0) + time.Millisecond - 1) / time.Millisecond)
}
