meta:
  id: kpack_archive
  title: ROCm kpack archive
  file-extension: kpack
  license: MIT
  ks-version: '0.11'
  endian: le
doc: |
  Code objects that were split from their host libraries. A MessagePack table at
  the end maps a key (`lib/x.so#0`) and a target to an ordinal. With the scheme
  `none`, the table's `blobs` give each ordinal's offset and size. With
  `zstd-per-kernel`, its `zstd_offset` points at one frame for each ordinal.
doc-ref: https://github.com/ROCm/rocm-kpack kpack.py, compression.py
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
          max: _io.size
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
