package models

import "fmt"

// A UsageError from [Family.Build] is a mistake in the options, not in a file.
type UsageError struct{ error }

// UsageErrorf returns a [UsageError].
func UsageErrorf(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Unwrap returns the mistake itself.
func (e UsageError) Unwrap() error { return e.error }
