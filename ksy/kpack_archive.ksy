meta:
  id: kpack_archive
  title: ROCm kpack archive
  file-extension: kpack
  license: MIT
  ks-version: '0.11'
  imports:
    - checked_range
    - device_image
    - msgpack_value
    - search_probe
    - zstd_frame_header
  endian: le
doc: |
  Code objects that were split from their host libraries. A MessagePack table at
  the end maps a key (`lib/x.so#0`) and a target to an ordinal. With the scheme
  `none`, the table's `blobs` give each ordinal's offset and size. With
  `zstd-per-kernel`, its `zstd_offset` points at one frame for each ordinal.
doc-ref:
  - https://github.com/ROCm/rocm-kpack/blob/e3483286e751060b3a70b792792cc122632c66e8/python/rocm_kpack/kpack.py
  - https://github.com/ROCm/rocm-kpack/blob/e3483286e751060b3a70b792792cc122632c66e8/python/rocm_kpack/compression.py
seq:
  - id: header
    type: kpack_header
instances:
  table:
    -orig-id: toc
    pos: header.ofs_table.as<s8>
    type: msgpack_value
  scheme:
    -orig-id: compression_scheme
    type: kpack_lookup(table, "compression_scheme", msgpack_value::kinds::text)
  is_zstd:
    value: scheme.value.text == "zstd-per-kernel"
  has_bodies:
    value: scheme.value.text == "none"
    doc: The code objects can be read where they are.
  num_bodies:
    value: 'has_bodies ? blobs.size : 0'
    -webide-parse-mode: lazy
  blob_list:
    -orig-id: blobs
    type: kpack_lookup(table, "blobs", msgpack_value::kinds::array)
    if: scheme.value.text == "none"
  blobs:
    type: kpack_blob(_index)
    repeat: expr
    repeat-expr: blob_list.value.count
    if: scheme.value.text == "none"
  zstd_offset:
    -orig-id: zstd_offset
    type: kpack_lookup(table, "zstd_offset", msgpack_value::kinds::integer)
    if: is_zstd
  zstd_size:
    -orig-id: zstd_size
    type: kpack_lookup(table, "zstd_size", msgpack_value::kinds::integer)
    if: is_zstd
  frame_list_range:
    type: >-
      checked_range(zstd_offset.value.integer.as<u8>,
      zstd_size.value.integer.as<u8>, 1, _io.size.as<u8>)
    if: is_zstd
  frame_list:
    pos: frame_list_range.start
    size: frame_list_range.size
    type: kpack_frame_list
    if: is_zstd
types:
  kpack_header:
    seq:
      - id: magic
        -orig-id: MAGIC
        contents: KPAK
      - id: version
        -orig-id: FORMAT_VERSION
        type: u4
        valid:
          eq: 1
      - id: ofs_table
        -orig-id: toc_offset
        type: u8
        valid:
          min: 16
          max: _io.size.as<u8>
  kpack_frames_header:
    seq:
      - id: num_frames
        -orig-id: num_kernels
        type: u4
        valid:
          max: (_io.size - _io.pos) / 4
  kpack_frame_header:
    seq:
      - id: len_frame
        -orig-id: frame_size
        type: u4
        valid:
          max: _io.size - _io.pos
        doc: The zstd frame follows, and expands to a whole code object.
  kpack_frame_list:
    seq:
      - id: header
        type: kpack_frames_header
      - id: frames
        type: kpack_frame
        repeat: expr
        repeat-expr: header.num_frames
        doc: One for each ordinal.
  kpack_frame:
    doc: |
      Kaitai Struct cannot expand zstd: `softgpu-ksy extract FILE -o DIR` writes
      the code objects.
    -webide-representation: >-
      {header.len_frame:dec} bytes of zstd. To expand it, run: softgpu-ksy
      extract FILE -o DIR
    seq:
      - id: header
        type: kpack_frame_header
      - id: body
        size: header.len_frame
        type: kpack_frame_body
  kpack_frame_body:
    seq:
      - id: data
        size-eos: true
        doc: The whole zstd frame.
    instances:
      zstd_header:
        pos: 0
        type: zstd_frame_header
  kpack_blob:
    -webide-representation: 'ordinal {ordinal:dec}, {size.value} bytes'
    params:
      - id: ordinal
        type: s4
    seq:
      - id: offset
        -orig-id: offset
        type: >-
          kpack_lookup(_root.blob_list.value.items[ordinal], "offset",
          msgpack_value::kinds::integer)
        doc: Counts from the start of the file.
      - id: size
        -orig-id: size
        type: >-
          kpack_lookup(_root.blob_list.value.items[ordinal], "size",
          msgpack_value::kinds::integer)
    instances:
      body_range:
        type: >-
          checked_range(offset.value.integer.as<u8>, size.value.integer.as<u8>,
          1, _io.size.as<u8>)
      body:
        pos: body_range.start
        size: body_range.size
        type: device_image
  kpack_lookup:
    doc: Finds the value of a key that a MessagePack map must have.
    -webide-representation: '{value}'
    params:
      - id: source
        type: msgpack_value
      - id: key
        type: str
      - id: kind
        type: u1
        enum: msgpack_value::kinds
    seq:
      - id: steps
        type: search_probe(_index, source.entries[_index].key.label == key)
        repeat: until
        repeat-until: _.is_match or _.index == source.count - 1
        if: has_keys
      - id: check
        size: 0
        valid:
          expr: has_keys and steps.last.is_match and value.kind == kind
        doc: Fails when the key is missing or its value is of another kind.
    instances:
      has_keys:
        value: source.kind == msgpack_value::kinds::map and source.count != 0
      value:
        value: source.entries[steps.last.index].value
