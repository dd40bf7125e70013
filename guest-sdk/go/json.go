package bardo

import (
	"encoding/json"
	"fmt"
)

// JSON is the text of settings or data, which is parsed only when you ask. It is empty if there is
// none.
type JSON string

// Encode gives a value's JSON form, as encoding/json has it, and nothing for nil. It panics if the
// value has none, as with NaN or a channel.
func Encode(value any) JSON {
	switch value := value.(type) {
	case nil:
		return ""
	case JSON:
		return value
	}
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Errorf("this value has no JSON form: %w", err))
	}
	return JSON(text)
}

// Decode reads the text into target, as json.Unmarshal does. No text is read as null.
func (j JSON) Decode(target any) error {
	text, _ := j.MarshalJSON()
	return json.Unmarshal(text, target)
}

// MarshalJSON lets the text be part of a larger value.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j == "" {
		return []byte("null"), nil
	}
	return []byte(j), nil
}

// UnmarshalJSON keeps a part of a larger value as text, and null as none.
func (j *JSON) UnmarshalJSON(text []byte) error {
	if *j = JSON(text); *j == "null" {
		*j = ""
	}
	return nil
}
