package job

import (
	"encoding/json"
	"io"
	"math"

	"github.com/mcmc/mcmc/models"
)

// A document is an outcome as --json prints it. docs/commands.md lists its keys.
type document struct {
	Model   string  `json:"model,omitempty"`
	Seed    *uint64 `json:"seed,omitempty"`
	Sampler string  `json:"sampler,omitempty"`
	Chains  int     `json:"chains,omitempty"`
	Draws   int     `json:"draws,omitempty"`
	// Stride is the step between the draws that the figures are of.
	Stride      int `json:"stride,omitempty"`
	Divergences int `json:"divergences,omitempty"`

	Grid     *gridDoc `json:"grid,omitempty"`
	Setting  string   `json:"setting"`
	Method   string   `json:"method"`
	Verdict  string   `json:"verdict"`
	Reason   string   `json:"reason"`
	Warnings []string `json:"warnings"`
	// Converged is true exactly when the exit status is 0.
	Converged  bool           `json:"converged"`
	Answer     []string       `json:"answer,omitempty"`
	Parameters []parameterDoc `json:"parameters,omitempty"`
	Criteria   *criteriaDoc   `json:"criteria,omitempty"`

	Checks      []checkDoc       `json:"checks,omitempty"`
	Calibration []calibrationDoc `json:"calibration,omitempty"`
	Models      []modelDoc       `json:"models,omitempty"`

	// tables are the model's own, each under its key.
	tables []models.Table
}

type gridDoc struct {
	Shape       []int  `json:"shape"`
	Evaluations number `json:"evaluations"`
	Error       number `json:"error"`
}

type parameterDoc struct {
	Name     string `json:"name"`
	Mean     number `json:"mean"`
	SD       number `json:"sd"`
	Q5       number `json:"q5"`
	Q50      number `json:"q50"`
	Q95      number `json:"q95"`
	MCSEMean number `json:"mcse_mean"`
	ESSBulk  number `json:"ess_bulk"`
	ESSTail  number `json:"ess_tail"`
	RHat     number `json:"rhat"`
	// Chains give the next four, and a grid the rest.
	MAD           *number `json:"mad,omitempty"`
	ESSMean       *number `json:"ess_mean,omitempty"`
	MCSESD        *number `json:"mcse_sd,omitempty"`
	MCSEQ5        *number `json:"mcse_q5,omitempty"`
	Mode          *number `json:"mode,omitempty"`
	Error         *number `json:"error,omitempty"`
	QuantileError *number `json:"quantile_error,omitempty"`
}

// A number is null in JSON if it is not finite.
type number float64

var undefined = number(math.NaN())

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

func (n *number) UnmarshalJSON(text []byte) error {
	// Null leaves a value as it was.
	*n = undefined
	return json.Unmarshal(text, (*float64)(n))
}

func numbers(values []float64) (converted []number) {
	for _, value := range values {
		converted = append(converted, number(value))
	}
	return converted
}

// WriteJSON writes the outcome as one object.
func (o *Outcome) WriteJSON(w io.Writer) error {
	d := o.document
	d.Setting, d.Method, d.Answer = o.setting, o.method, o.answer
	d.Verdict, d.Reason, d.Converged = o.Verdict.Headline, o.Verdict.Reason, o.Verdict.Trusted
	d.Warnings = append([]string{}, o.Verdict.Warnings...)
	object, err := json.Marshal(d)
	if err != nil {
		return err
	}
	for _, table := range d.tables {
		member, err := marshalTable(table)
		if err != nil {
			return err
		}
		// Join the two objects into one.
		object = append(append(object[:len(object)-1], ','), member[1:]...)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(json.RawMessage(object))
}

// marshalTable returns an object whose one key is the table's, and holds an object for each row.
func marshalTable(table models.Table) (object []byte, err error) {
	rows := make([]map[string]json.RawMessage, table.Rows())
	for k := range rows {
		rows[k] = map[string]json.RawMessage{}
		for _, column := range table.Columns {
			if column.Text != nil {
				rows[k][column.Name], err = json.Marshal(column.Text[k])
			} else {
				rows[k][column.Name], err = number(column.Numbers[k]).MarshalJSON()
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return json.Marshal(map[string][]map[string]json.RawMessage{table.Key: rows})
}
