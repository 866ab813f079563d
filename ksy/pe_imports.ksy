meta:
  id: pe_imports
  title: The import and export tables of a Windows PE image
  license: MIT
  ks-version: '0.11'
  endian: le
doc: |
  The records that name the libraries and functions that an image needs, and
  those that it offers. The root is the optional header, which follows the COFF
  header of `pe_coff`.
  Every address is relative to the image's base, and the section table turns it
  into an offset.
doc-ref: https://learn.microsoft.com/en-us/windows/win32/debug/pe-format
seq:
  - id: magic
    -orig-id: Magic
    type: u2
    valid:
      any-of: [0x10b, 0x20b]
  - id: reserved1
    size: 'is_64 ? 106 : 90'
  - id: num_directories
    -orig-id: NumberOfRvaAndSizes
    type: u4
  - id: directories
    type: pe_data_directory
    repeat: expr
    repeat-expr: 'num_directories < 16 ? num_directories : 16'
    doc: |
      Number 0 is the export directory, number 1 the import table, and number 13
      the table of delayed imports.
instances:
  is_64:
    value: magic == 0x20b
types:
  pe_data_directory:
    -orig-id: IMAGE_DATA_DIRECTORY
    -webide-representation: '{size:dec} bytes at {address}'
    seq:
      - id: address
        -orig-id: VirtualAddress
        type: u4
      - id: size
        -orig-id: Size
        type: u4
  pe_import:
    -orig-id: IMAGE_IMPORT_DESCRIPTOR
    doc: One library. A record of zeros ends the table.
    seq:
      - id: lookup_address
        -orig-id: OriginalFirstThunk
        type: u4
        doc: Of a row of words, one for each function, that ends with 0.
      - id: reserved1
        size: 8
      - id: name_address
        -orig-id: Name
        type: u4
      - id: slots_address
        -orig-id: FirstThunk
        type: u4
  pe_delayed_import:
    -orig-id: IMAGE_DELAYLOAD_DESCRIPTOR
    doc: One library that is loaded at its first use. Zeros end the table.
    seq:
      - id: attributes
        -orig-id: Attributes
        type: u4
      - id: name_address
        -orig-id: DllNameRVA
        type: u4
      - id: reserved1
        size: 8
      - id: lookup_address
        -orig-id: ImportNameTableRVA
        type: u4
      - id: reserved2
        size: 12
  pe_lookup:
    -orig-id: IMAGE_THUNK_DATA
    doc: One imported function.
    params:
      - id: is_64
        type: bool
    seq:
      - id: low_word
        -orig-id: AddressOfData
        type: u4
        doc: The address of a 2-byte hint and the name, unless `is_ordinal`.
      - id: high_word
        -orig-id: Ordinal
        type: u4
        if: is_64
    instances:
      is_ordinal:
        value: '(is_64 ? high_word : low_word) > 0x7fffffff'
      is_last:
        value: low_word == 0 and not is_ordinal
  pe_exports:
    -orig-id: IMAGE_EXPORT_DIRECTORY
    doc: The name that a library was linked under, and the functions it offers.
    seq:
      - id: reserved1
        size: 12
      - id: name_address
        -orig-id: Name
        type: u4
      - id: reserved2
        size: 8
      - id: num_names
        -orig-id: NumberOfNames
        type: u4
      - id: reserved3
        size: 4
      - id: names_address
        -orig-id: AddressOfNames
        type: u4
        doc: Of `num_names` records of the type `pe_export_name`.
      - id: reserved4
        size: 4
  pe_export_name:
    doc: One function that is exported by name.
    seq:
      - id: name_address
        -orig-id: AddressOfNames
        type: u4
