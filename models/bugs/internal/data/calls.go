package data

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcmc/mcmc/models/bugs/internal/syntax"
)

// call applies one of the few functions of R that data are written with.
func (r *reader) call(name syntax.Token, args []member) value {
	switch name.Text {
	case "list", "data.frame":
		return value{at: name.Pos, isList: true, members: args}
	case "structure":
		return r.structure(name, args)
	case "as.numeric", "as.double":
		v := r.match(name, args, "x")[0]
		v.dims = nil
		return v
	case "as.integer":
		v := r.match(name, args, "x")[0]
		for i, x := range v.numbers {
			v.numbers[i] = math.Trunc(x)
		}
		v.dims = nil
		return v
	case "numeric", "double", "integer", "logical":
		count := r.scalar(r.match(name, args, "length")[0], 0)
		return value{at: name.Pos, numbers: make([]float64, r.generate(name.Pos, count))}
	case "character":
		return value{at: name.Pos, flaw: "text"}
	case "rep":
		return r.repeat(r.match(name, args, "x", "times", "each"))
	case "matrix":
		return r.matrix(r.match(name, args, "data", "nrow", "ncol", "byrow", "dimnames"))
	case "array":
		given := r.match(name, args, "data", "dim", "dimnames")
		return r.shape(given[0], given[1].numbers, true)
	}
	r.fail(name.Pos, "the function "+name.String()+" cannot be used in a data file", dumpAdvice)
	return value{}
}

// match returns the arguments in the order of their names. Those that are left out are empty.
func (r *reader) match(function syntax.Token, args []member, names ...string) []value {
	values, given := make([]value, len(names)), make([]bool, len(names))
	for _, byName := range []bool{true, false} {
		for _, arg := range args {
			if byName != (arg.name.Text != "") {
				continue
			}
			i := slices.Index(given, false)
			if byName {
				i = slices.Index(names, arg.name.Text)
			}
			if i < 0 {
				r.fail(arg.at, function.Text+"() takes only "+strings.Join(names, ", "), dumpAdvice)
				break
			}
			values[i], given[i] = arg.value, true
		}
	}
	return values
}

func (r *reader) scalar(v value, otherwise float64) float64 {
	if len(v.numbers) > 1 || v.flaw != "" {
		r.fail(v.at, "this must be one number", dumpAdvice)
	}
	if len(v.numbers) == 0 {
		return otherwise
	}
	return v.numbers[0]
}

// structure ignores all attributes but dimensions and the names of a list. A factor is its codes.
func (r *reader) structure(name syntax.Token, args []member) value {
	v := value{at: name.Pos}
	var dims []float64
	for i, arg := range args {
		switch tag := arg.name.Text; {
		case tag == ".Data" || tag == "" && i == 0:
			v, v.byRows = arg.value, tag != ""
		case tag == ".Dim" || tag == "dim":
			dims = arg.numbers
		case tag == "" || strings.EqualFold(strings.TrimPrefix(tag, "."), "dim") || strings.EqualFold(tag, ".data"):
			r.fail(arg.at, "this argument of structure() has no known name", "Write structure(c(...), .Dim = c(rows, columns)).")
		}
	}
	return r.shape(v, dims, false)
}

// shape gives v dimensions. To fill, a single value stands for all.
func (r *reader) shape(v value, dims []float64, fill bool) value {
	if dims == nil || v.isList || v.flaw != "" {
		return v
	}
	size := 1.0
	v.dims = nil
	for _, n := range dims {
		if !(n >= 0 && n <= math.MaxInt32 && n == math.Trunc(n)) || len(dims) > MaxNesting {
			r.fail(v.at, fmt.Sprintf("these values cannot have the dimensions %.6g", dims[:min(len(dims), 6)]), "Dimensions are whole numbers whose product is the number of values.")
			return value{}
		}
		size, v.dims = size*n, append(v.dims, int(n))
	}
	if fill && len(v.numbers) == 1 {
		v.numbers = slices.Repeat(v.numbers, r.generate(v.at, size))
	}
	if size != float64(len(v.numbers)) {
		r.fail(v.at, fmt.Sprintf("there are %d values, but the dimensions %v call for %.0f", len(v.numbers), v.dims, size),
			"Correct the dimensions, or write NA for each value that is missing.")
		return value{}
	}
	return v
}

func (r *reader) repeat(args []value) value {
	v, times, each := args[0], r.scalar(args[1], 1), r.scalar(args[2], 1)
	size := r.generate(v.at, float64(len(v.numbers))*math.Trunc(times)*math.Trunc(math.Abs(each)))
	repeated := make([]float64, size)
	for i := range repeated {
		repeated[i] = v.numbers[i/int(math.Abs(each))%len(v.numbers)]
	}
	return value{at: v.at, numbers: repeated, flaw: v.flaw}
}

func (r *reader) matrix(args []value) value {
	size := float64(len(args[0].numbers))
	rows := r.scalar(args[1], size/r.scalar(args[2], 1))
	v := r.shape(args[0], []float64{rows, r.scalar(args[2], size/rows)}, true)
	if r.scalar(args[3], 0) != 0 {
		v.numbers = fromRows(v.numbers, v.dims)
	}
	return v
}
