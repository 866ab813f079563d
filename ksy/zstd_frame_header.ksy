meta:
  id: zstd_frame_header
  title: Start of a Zstandard frame
  license: MIT
  ks-version: '0.11'
  endian: le
  bit-endian: be
doc: |
  Says how much memory a decoder needs. Compressed bundles and kpack archives
  hold such frames.
doc-ref: https://www.rfc-editor.org/rfc/rfc8878#section-3.1.1.1
seq:
  - id: magic
    -orig-id: Magic_Number
    contents: [0x28, 0xb5, 0x2f, 0xfd]
  - id: content_size_flag
    -orig-id: Frame_Content_Size_Flag
    type: b2
  - id: is_single_segment
    -orig-id: Single_Segment_Flag
    type: b1
    doc: The window is as large as the content.
  - id: reserved1
    -orig-id: Reserved_Bit
    type: b2
    doc: The unused bit, then the reserved one.
  - id: has_checksum
    -orig-id: Content_Checksum_Flag
    type: b1
  - id: dictionary_id_flag
    -orig-id: Dictionary_ID_Flag
    type: b2
  - id: window_exponent
    -orig-id: Exponent
    type: b5
    if: not is_single_segment
    doc: The window has 2^(10 + exponent) * (1 + mantissa / 8) bytes.
  - id: window_mantissa
    -orig-id: Mantissa
    type: b3
    if: not is_single_segment
  - id: dictionary_id
    -orig-id: Dictionary_ID
    size: 'dictionary_id_flag == 3 ? 4 : dictionary_id_flag'
  - id: content_size
    -orig-id: Frame_Content_Size
    type:
      switch-on: content_size_flag.as<u1>
      cases:
        0: u1
        1: u2
        2: u4
        3: u8
    if: is_single_segment or content_size_flag != 0
    doc: The two-byte form stores the size less 256.
