package geo

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/mcmc/mcmc/models"
)

// A field is an entry in a TIFF's directory.
type field struct {
	tag, kind uint16
	count     int
	value     []byte
}

func fieldOf[T uint16 | uint32 | float64](tag uint16, values ...T) field {
	value, _ := binary.Append(nil, binary.LittleEndian, values) // all three types have a fixed size
	kinds := map[int]uint16{2: 3, 4: 4, 8: 12}                  // SHORT, LONG and DOUBLE, by size
	return field{tag, kinds[len(value)/len(values)], len(values), value}
}

// GeoTIFF returns a surface on the frame's plane as one band of 32-bit floats in the
// user's coordinates. Its values are densities per square of the unit of [Frame.Scale].
func (f Frame) GeoTIFF(s models.Surface) []byte {
	const headerSize = 8
	raster := f.raster(s)
	_, factor := f.Scale()
	var pixels []byte
	for j := raster.Y.Cells - 1; j >= 0; j-- {
		for _, z := range raster.Row(j) {
			pixels = binary.LittleEndian.AppendUint32(pixels, math.Float32bits(float32(z/(factor*factor))))
		}
	}
	fields := []field{
		fieldOf(256, uint32(raster.X.Cells)),                   // ImageWidth
		fieldOf(257, uint32(raster.Y.Cells)),                   // ImageLength
		fieldOf[uint16](258, 32),                               // BitsPerSample
		fieldOf[uint16](259, 1),                                // Compression: none
		fieldOf[uint16](262, 1),                                // PhotometricInterpretation: black is zero
		fieldOf[uint32](273, headerSize),                       // StripOffsets
		fieldOf(278, uint32(raster.Y.Cells)),                   // RowsPerStrip
		fieldOf(279, uint32(len(pixels))),                      // StripByteCounts
		fieldOf[uint16](339, 3),                                // SampleFormat: floating point
		fieldOf(33550, raster.X.Width(), raster.Y.Width(), 0),  // ModelPixelScale
		fieldOf(33922, 0, 0, 0, raster.X.Min, raster.Y.Max, 0), // ModelTiepoint: the top left corner
	}
	if keys := f.geoKeys(); keys != nil {
		fields = append(fields, fieldOf(34735, keys...)) // GeoKeyDirectory
	}

	// The pixels come first, then the values too long for their fields, then the directory.
	order := binary.LittleEndian
	file := slices.Concat([]byte("II*\x00????"), pixels)
	directory := order.AppendUint16(nil, uint16(len(fields)))
	for _, field := range fields {
		directory = order.AppendUint32(order.AppendUint16(order.AppendUint16(directory, field.tag), field.kind), uint32(field.count))
		if len(field.value) > 4 {
			directory, file = order.AppendUint32(directory, uint32(len(file))), append(file, field.value...)
		} else {
			directory = append(directory, slices.Concat(field.value, make([]byte, 4-len(field.value)))...)
		}
	}
	order.PutUint32(file[4:], uint32(len(file)))
	return slices.Concat(file, directory, make([]byte, 4))
}

// geoKeys names the system of the user's coordinates, if it is known.
func (f Frame) geoKeys() []uint16 {
	const (
		modelType, projected, geographic = 1024, 1, 2
		rasterType, pixelIsArea          = 1025, 1
		geographicType, wgs84            = 2048, 4326
		projectedType                    = 3072
	)
	keys := func(model, systemKey, system uint16) []uint16 {
		return []uint16{1, 1, 0, 3, modelType, 0, 1, model, rasterType, 0, 1, pixelIsArea, systemKey, 0, 1, system}
	}
	switch {
	case f.Geographic:
		return keys(geographic, geographicType, wgs84)
	case f.EPSG > 0 && f.EPSG <= math.MaxInt16:
		return keys(projected, projectedType, uint16(f.EPSG))
	}
	return nil
}
