// Package diag holds the three outcomes that every reader in this module shares.
//
// Input that is odd but readable gives a [Warning]. Input that is valid but that we do not read gives an error
// matching [errors.ErrUnsupported]. Damaged input gives a [*CorruptError]. No input makes a reader panic.
package diag

import (
	"errors"
	"fmt"
)

// Code names a kind of warning, such as "bsa-hash-mismatch". Codes are stable across releases; messages are not.
type Code string

// NoOffset is the offset of a warning that concerns no particular byte.
const NoOffset int64 = -1

// Warning describes input that is odd but readable.
type Warning struct {
	Code    Code   `json:"code"`
	Offset  int64  `json:"offset"` // from the start of the file, or NoOffset
	Message string `json:"message"`
}

// Warnf returns a warning with a formatted message.
func Warnf(code Code, offset int64, format string, args ...any) Warning {
	return Warning{Code: code, Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// String returns the message with its offset and code.
func (w Warning) String() string {
	if w.Offset == NoOffset {
		return fmt.Sprintf("%s [%s]", w.Message, w.Code)
	}
	return fmt.Sprintf("offset %d: %s [%s]", w.Offset, w.Message, w.Code)
}

// CorruptError describes damaged input.
type CorruptError struct {
	Offset int64  // from the start of the file
	What   string // what was being read, such as "folder record 3"
	Err    error  // the cause; matches io.ErrUnexpectedEOF where the input was cut short
}

// Corruptf returns a [*CorruptError] whose cause is formatted as by [fmt.Errorf].
func Corruptf(offset int64, what, format string, args ...any) error {
	return &CorruptError{Offset: offset, What: what, Err: fmt.Errorf(format, args...)}
}

// Error implements error.
func (e *CorruptError) Error() string {
	return fmt.Sprintf("%s at offset %d: %v", e.What, e.Offset, e.Err)
}

// Unwrap returns the cause.
func (e *CorruptError) Unwrap() error { return e.Err }

// Unsupportedf returns an error that matches [errors.ErrUnsupported] and reads "unsupported: " and the message.
func Unsupportedf(format string, args ...any) error {
	return unsupportedError(fmt.Sprintf(format, args...))
}

type unsupportedError string

func (e unsupportedError) Error() string { return "unsupported: " + string(e) }
func (e unsupportedError) Unwrap() error { return errors.ErrUnsupported }
