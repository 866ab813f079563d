// Prints what a loader needs from host libraries, bundles and code objects: entries, notes and kernels.
// It exits with 1, and says why, if a file has no code object or cannot be read in full.
package main

import (
	"bytes"
	"compress/zlib"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"example/gpuspecs"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
	"github.com/klauspost/compress/zstd"
)

const (
	maxExpandedBytes = 1 << 30
	linkedFile       = 3  // ET_DYN
	dynamicSymbols   = 11 // SHT_DYNSYM
	legacyKernel     = 10 // STT_AMDGPU_HSA_KERNEL
)

var elfMagic, compressedMagic = []byte("\x7fELF"), []byte("CCOB")

// Every generated getter returns an error. These two pass it to listFile, which recovers.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func require(holds bool, complaint string) {
	if !holds {
		check(errors.New(complaint))
	}
}

func stream(data []byte) *kaitai.Stream { return kaitai.NewStream(bytes.NewReader(data)) }

func slice(data []byte, offset, size uint64) []byte {
	require(offset <= uint64(len(data)) && size <= uint64(len(data))-offset, "a bundle is cut short")
	return data[offset : offset+size]
}

func listKernel(symbol *gpuspecs.HsaCodeObject_HsaSymbol) {
	descriptor := must(symbol.Descriptor())
	entryAddress := symbol.Value + uint64(descriptor.KernelCodeEntryByteOffset)
	fmt.Printf("kernel\t%s\t%#x\t%d\t%d\t%d\n", strings.TrimSuffix(must(symbol.Name()), ".kd"),
		entryAddress, descriptor.GroupSegmentFixedSize,
		must(descriptor.VgprsAllocated()), must(must(descriptor.ComputePgmRsrc2()).UserSgprCount()))
}

func listCodeObject(data []byte) {
	object := gpuspecs.NewHsaCodeObject()
	check(object.Read(stream(data), nil, object))
	require(object.FileType == linkedFile, "a code object is not linked, so it has no addresses yet")
	fmt.Printf("code object\t%d\n", object.Machine)
	var symbols []*gpuspecs.HsaCodeObject_HsaSymbol
	for _, section := range must(object.Sections()) {
		if table := must(section.NoteTable()); table != nil {
			for _, note := range table.Notes {
				fmt.Printf("note\t%s\t%d\t%d\n", note.Owner, note.NoteType, len(note.Body))
			}
		}
		if section.SectionType == dynamicSymbols {
			symbols = must(section.Symbols())
		}
	}
	require(len(symbols) != 0, "a code object has no section of dynamic symbols, so its kernels cannot be found")
	for _, symbol := range symbols {
		require(symbol.Info&0xf != legacyKernel, "a code object is V1 or V2, whose kernels have no descriptor")
		if must(symbol.HasDescriptor()) {
			listKernel(symbol)
		}
	}
}

// Returns the plain bundle, and the size of the compressed one.
func expand(data []byte) ([]byte, uint64) {
	header := gpuspecs.NewCcobHeader()
	check(header.Read(stream(data), nil, header))
	require(header.UncompressedSize <= maxExpandedBytes, "a bundle expands to more than 1 GiB")
	start, size := uint64(must(header.LenHeader())), header.TotalSize
	if header.Version == 1 {
		size = uint64(len(data))
		require(!bytes.Contains(data[start:], compressedMagic), "a bundle of version 1 states no size, and hides the next")
	}
	packed := bytes.NewReader(slice(data, start, size-start))
	var reader io.ReadCloser
	if header.Method == gpuspecs.CcobHeader_Methods__Zstd {
		reader = must(zstd.NewReader(packed)).IOReadCloser()
	} else {
		reader = must(zlib.NewReader(packed))
	}
	defer reader.Close()
	plain := make([]byte, header.UncompressedSize)
	must(io.ReadFull(reader, plain))
	return plain, size
}

// Returns the number of code objects, and the bundle's size.
func listBundle(data []byte) (int, uint64) {
	if bytes.HasPrefix(data, compressedMagic) {
		plain, size := expand(data)
		count, _ := listPlainBundle(plain)
		return count, size
	}
	return listPlainBundle(data)
}

func listPlainBundle(data []byte) (int, uint64) {
	require(bytes.HasPrefix(data, []byte("__CLANG")), "not an ELF file or a bundle")
	header := gpuspecs.NewOffloadBundleHeader()
	check(header.Read(stream(data), nil, header))
	count := 0
	for _, entry := range header.Entries {
		if entry.LenBody != 0 {
			fmt.Printf("entry\t%s\t%d\n", entry.Id, entry.LenBody)
			if body := slice(data, entry.OfsBody, entry.LenBody); bytes.HasPrefix(body, elfMagic) {
				listCodeObject(body)
				count++
			}
		}
	}
	return count, must(header.LenBundle())
}

func listFile(path string) (failure any) {
	defer func() { failure = recover() }()
	data := must(os.ReadFile(path))
	if bytes.HasPrefix(data, elfMagic) {
		file := must(elf.NewFile(bytes.NewReader(data)))
		if file.Machine == elf.EM_AMDGPU {
			listCodeObject(data)
			return nil
		}
		section := file.Section(".hip_fatbin")
		require(section != nil && section.Type != elf.SHT_NOBITS, "it has no section .hip_fatbin with bytes")
		data = must(section.Data())
	}
	total := 0
	for len(data) != 0 {
		count, size := listBundle(data)
		total += count
		data = bytes.TrimLeft(data[size:], "\x00")
	}
	require(total != 0, "found no AMDGPU code object")
	return nil
}

func main() {
	status := 0
	for _, path := range os.Args[1:] {
		fmt.Printf("file\t%s\n", path)
		if failure := listFile(path); failure != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", path, failure)
			status = 1
		}
	}
	os.Exit(status)
}
