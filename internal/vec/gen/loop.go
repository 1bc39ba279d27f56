package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type vector = reg.VecVirtual

// A function is one kernel being written for one instruction set.
type function struct {
	instructionSet
	index  reg.GPVirtual
	inTail bool
}

func declare(set instructionSet, name, signature string) *function {
	TEXT(name+set.name(), NOSPLIT, signature)
	Pragma("noescape")
	return &function{instructionSet: set, index: GP64()}
}

func (f *function) end() {
	VZEROUPPER()
	RET()
}

// loop runs body on each whole vector of the named slice, then under a mask on what is left.
func (f *function) loop(over string, body func()) {
	left := Load(Param(over).Len(), GP64())
	XORQ(f.index, f.index)
	CMPQ(left, U8(f.lanes()))
	JL(LabelRef("tail"))
	Label("whole")
	body()
	ADDQ(U8(f.lanes()), f.index)
	SUBQ(U8(f.lanes()), left)
	CMPQ(left, U8(f.lanes()))
	JGE(LabelRef("whole"))

	Label("tail")
	TESTQ(left, left)
	JZ(LabelRef("done"))
	f.inTail = true
	f.setMask(f, left)
	body()
	Label("done")
}

// label returns a name that differs between the two copies of a loop's body.
func (f *function) label(name string) string {
	if f.inTail {
		return name + "_in_tail"
	}
	return name
}

// slice returns the address of the named slice's current element.
func (f *function) slice(name string) Mem {
	return Mem{Base: Load(Param(name).Base(), GP64()), Index: f.index, Scale: 8}
}

func (f *function) scalar(name string) vector {
	argument, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return f.broadcast(argument.Addr)
}

func (f *function) load(from Mem) vector {
	if f.inTail {
		return f.maskedLoad(from)
	}
	return f.copy(from)
}

// loadOr is load with filler in the lanes that lie past the end.
func (f *function) loadOr(from Mem, filler vector) vector {
	if f.inTail {
		return f.blend(f.load(from), filler)
	}
	return f.load(from)
}

func (f *function) store(to Mem, v vector) {
	if f.inTail {
		f.maskedStore(to, v)
		return
	}
	VMOVUPD(v, to)
}

func (f *function) copy(from Op) vector {
	v := f.register()
	VMOVUPD(from, v)
	return v
}

func (f *function) broadcast(from Op) vector {
	v := f.register()
	VBROADCASTSD(from, v)
	return v
}

func (f *function) constant(x float64) vector { return f.bits(math.Float64bits(x)) }

func (f *function) bits(pattern uint64) vector { return f.broadcast(table(pattern)) }

// invariant returns a constant for a loop that has many. AVX-512 has the registers
// to hold them all; AVX2 loads each where it is used.
func (f *function) invariant(x float64) func() vector {
	if f.lanes() < 8 {
		return func() vector { return f.constant(x) }
	}
	held := f.constant(x)
	return func() vector { return held }
}

// apply returns a op b.
func (f *function) apply(op func(...Op), a, b vector) vector {
	v := f.register()
	op(b, a, v)
	return v
}

// mulAdd returns a*b + c, rounded once. It overwrites a.
func (f *function) mulAdd(a, b, c vector) vector {
	VFMADD213PD(c, b, a)
	return a
}

// reduce folds the lanes of v with op, and returns a register with the result in its first lane.
func (f *function) reduce(op func(...Op), v vector) vector {
	quad, pair, single := YMM(), XMM(), XMM()
	if f.lanes() == 8 {
		VEXTRACTF64X4(U8(1), v, quad)
		op(quad, v.AsY(), quad)
	} else {
		quad = v
	}
	VEXTRACTF128(U8(1), quad, pair)
	op(pair, quad.AsX(), pair)
	VUNPCKHPD(pair, pair, single)
	op(single, pair, single)
	return single
}

// tables holds the constants declared so far, as avo holds the rest of the file.
var tables = map[string]Mem{}

// table returns the address of read-only words.
func table(words ...uint64) Mem {
	name := fmt.Sprintf("const_%x_%d", words[0], len(words))
	if _, declared := tables[name]; !declared {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i, word := range words {
			DATA(8*i, U64(word))
		}
	}
	return tables[name]
}
