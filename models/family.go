package models

import (
	"fmt"
	"math/rand/v2"
)

// A Family builds models from options and files. It is all that the command line
// knows of a built-in model, and its settings are all that a saved run needs to
// build the model again.
type Family struct {
	Name string
	// Summary says in one line what the model is for.
	Summary string
	Options []Option
	// Argument, if not empty, names the [FileOption] that holds the model itself.
	// Users give that file in place of the family's name.
	Argument string
	// Extensions, such as ".bug", tell such a file from a file of draws.
	Extensions []string
	// Build makes the model. Errors in a file name the file and the line.
	Build func(Settings) (Model, error)
	// Template is a commented file to start from, if the family reads one.
	Template string
}

// An Option is a setting that users give as a flag.
type Option struct {
	Name string
	// Usage says what the option does, and what holds when it is not given.
	// A word in backquotes names the value in help.
	Usage string
	Kind  OptionKind
	// Choices lists the values allowed, if they are few.
	Choices []string
}

// OptionKind is what an option takes.
type OptionKind int

// The kinds of option.
const (
	// ValueOption takes a word or a number. A list of them asks for one model each, to compare.
	ValueOption OptionKind = iota
	// SwitchOption takes nothing, and has the value "true" when it is given.
	SwitchOption
	// FileOption takes the path of a file.
	FileOption
	// ListOption takes any number of words, and has them joined by commas as its value.
	ListOption
	// FilesOption takes any number of paths, whose files [Settings.AllFiles] returns.
	FilesOption
)

// Settings are the options that a user gave, by name.
type Settings struct {
	Values map[string]string
	Files  map[string]File
	// Progress, if it is not nil, may be told how a slow Build is going.
	Progress func(status string)
}

// FileKey returns the key in [Settings.Files] of a [FilesOption]'s file, counting from zero.
func FileKey(option string, i int) string {
	if i == 0 {
		return option
	}
	return fmt.Sprint(option, ".", i+1)
}

// AllFiles returns the files of a [FilesOption], in the order that they were given.
func (s Settings) AllFiles(option string) (files []File) {
	for {
		file, ok := s.Files[FileKey(option, len(files))]
		if !ok {
			return files
		}
		files = append(files, file)
	}
}

// A Completer can make a whole point from the coordinates that a user cares to give.
type Completer interface {
	// Complete replaces each NaN in x by a value that suits the rest.
	Complete(x []float64, rng *rand.Rand) error
}

// A File is a file's name and content.
type File struct {
	Name    string
	Content []byte
}
