package snapshot

// Text copies a string.
func (c *Codec) Text(field *string) { c.Binary((*text)(field)) }

type text string

func (t *text) MarshalBinary() ([]byte, error) { return []byte(*t), nil }

func (t *text) UnmarshalBinary(data []byte) error {
	*t = text(data)
	return nil
}
