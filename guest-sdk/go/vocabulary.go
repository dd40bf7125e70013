package bardo

import (
	"math"
	"time"
)

// Show has text for players, which any game can show. Each call is an [Emit], and needs that
// permission.
var Show ShowCalls

// ShowCalls is the type of [Show].
type ShowCalls struct{}

// Row is a line of a scoreboard.
type Row struct {
	Name  string  `json:"name"`
	Score float64 `json:"score"`
}

type line struct {
	Text string `json:"text"`
}

// Chat shows a line in the chat.
func (ShowCalls) Chat(text string, to Audience) error {
	return Emit("bardo:chat", line{text}, to)
}

// Announce shows large text, for a few seconds.
func (ShowCalls) Announce(text string, to Audience) error {
	return Emit("bardo:announce", line{text}, to)
}

// HUD shows a line that stays on the screen until the same id replaces it. No text clears it.
func (ShowCalls) HUD(id, text string, to Audience) error {
	return Emit("bardo:hud", struct {
		ID   string `json:"id"`
		Text string `json:"text,omitempty"`
	}{id, text}, to)
}

// Countdown shows a HUD line with the time left after its text. It clears itself after the delay.
func (ShowCalls) Countdown(id, text string, delay time.Duration, to Audience) error {
	return Emit("bardo:hud", struct {
		ID     string `json:"id"`
		Text   string `json:"text"`
		EndsAt uint64 `json:"ends_at"`
	}{id, text, NowMs() + uint64(milliseconds(delay))}, to)
}

// Scoreboard replaces the scoreboard with these rows, in this order. No rows hides it. A score that
// is not finite is [ErrInvalidData].
func (ShowCalls) Scoreboard(title string, rows []Row, to Audience) error {
	for _, row := range rows {
		if math.IsNaN(row.Score) || math.IsInf(row.Score, 0) {
			return ErrInvalidData
		}
	}
	return Emit("bardo:scoreboard", struct {
		Title string `json:"title,omitempty"`
		Rows  []Row  `json:"rows"`
	}{title, append([]Row{}, rows...)}, to)
}

// Command is what a player typed, such as "/graves a b".
type Command struct {
	// In lower case, without the slash.
	Name string
	// The words after the name.
	Args []string
	// All that follows the name.
	Text string
}

// ReadCommand takes the name and data of a game event. It reports false for another event, or one
// without a command's shape.
func ReadCommand(event string, data JSON) (command Command, ok bool) {
	var fields map[string]any
	if event != "command" || data.Decode(&fields) != nil {
		return command, false
	}
	if command.Name, ok = fields["name"].(string); !ok {
		return command, false
	}
	command.Text, _ = fields["text"].(string)
	args, _ := fields["args"].([]any)
	for _, arg := range args {
		word, isText := arg.(string)
		if !isText {
			break
		}
		command.Args = append(command.Args, word)
	}
	return command, true
}
