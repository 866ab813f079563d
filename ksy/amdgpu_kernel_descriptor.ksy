meta:
  id: amdgpu_kernel_descriptor
  title: AMDHSA kernel descriptor
  application: ROCm
  tags:
    - executable
  license: MIT
  ks-version: '0.9'
  endian: le
  bit-endian: le
doc: |
  The 64 bytes that the command processor reads to launch a kernel, in code
  object V3 and later. The symbol `NAME.kd` points at them. The register words
  are in the sequence as integers, and in the instances as bit fields.
doc-ref:
  - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst Kernel Descriptor
  - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/include/llvm/Support/AMDHSAKernelDescriptor.h
-webide-representation: >-
  LDS {group_segment_fixed_size:dec}, scratch {private_segment_fixed_size:dec},
  arguments {kernarg_size:dec}
params:
  - id: generation
    type: u1
    doc: |
      Selects the bit fields: 60, 70, 80 and 90 for gfx6 to gfx9; 91 for gfx90a,
      gfx94x and gfx950; 100, 110 and 120 for gfx10, gfx11 and gfx120x; 125 for
      gfx125x; 130 for gfx13. With 0, only the fields that all generations share
      are named.

      The Web IDE passes no value to a spec that is opened by itself. Conditions
      say `not (generation >= N)` so that this reads as 0 does.
seq:
  - id: group_segment_fixed_size
    -orig-id: group_segment_fixed_size
    type: u4
    doc: Bytes of LDS for each work-group, without dynamic LDS.
  - id: private_segment_fixed_size
    -orig-id: private_segment_fixed_size
    type: u4
    doc: Bytes of scratch for each work-item, without a dynamic stack.
  - id: kernarg_size
    -orig-id: kernarg_size
    type: u4
    doc: Bytes of kernel arguments; 0 means unspecified.
  - id: reserved1
    -orig-id: reserved0
    size: 4
  - id: kernel_code_entry_byte_offset
    -orig-id: kernel_code_entry_byte_offset
    type: s8
    doc: |
      From the descriptor to the first instruction; may be negative. In a
      relocatable file it is 0, and an R_AMDGPU_REL64 relocation gives the
      entry.
  - id: reserved2
    -orig-id: reserved1
    size: 20
  - id: rsrc3_word
    -orig-id: compute_pgm_rsrc3
    type: u4
  - id: rsrc1_word
    -orig-id: compute_pgm_rsrc1
    type: u4
  - id: rsrc2_word
    -orig-id: compute_pgm_rsrc2
    type: u4
  - id: properties_word
    -orig-id: kernel_code_properties
    type: u2
  - id: preload_word
    -orig-id: kernarg_preload
    type: u2
  - id: reserved3
    -orig-id: reserved3
    size: 4
instances:
  compute_pgm_rsrc3:
    -orig-id: compute_pgm_rsrc3
    pos: 44
    type: rsrc3_fields(generation)
  compute_pgm_rsrc1:
    -orig-id: compute_pgm_rsrc1
    pos: 48
    type: rsrc1_fields(generation)
  compute_pgm_rsrc2:
    -orig-id: compute_pgm_rsrc2
    pos: 52
    type: rsrc2_fields(generation)
  kernel_code_properties:
    -orig-id: kernel_code_properties
    pos: 56
    type: property_fields
  kernarg_preload:
    -orig-id: kernarg_preload
    pos: 58
    type: preload_fields
  vgprs_allocated:
    value: >-
      (compute_pgm_rsrc1.granulated_workitem_vgpr_count.as<s4> + 1)
      * (generation == 125 ? 16 : generation == 91 or is_wave32 ? 8 : 4).as<s4>
    if: generation >= 60
    doc: For each work-item, with AGPRs where they share the register file.
  sgprs_allocated:
    value: (compute_pgm_rsrc1.granulated_wavefront_sgpr_count.as<s4> + 1) * 8
    if: generation >= 60 and generation < 100
    doc: For each wave. From gfx10 on, every wave gets all of them.
  is_wave32:
    value: generation >= 100 and kernel_code_properties.enable_wavefront_size32
types:
  rsrc1_fields:
    params:
      - id: generation
        type: u1
    seq:
      - id: granulated_workitem_vgpr_count
        -orig-id: GRANULATED_WORKITEM_VGPR_COUNT
        type: b6
        doc: |
          VGPR blocks less one. A block is 16 VGPRs on gfx125x; 8 on gfx90a,
          gfx94x and gfx950, and in wave32 on gfx10 to gfx13; otherwise 4.
      - id: granulated_wavefront_sgpr_count
        -orig-id: GRANULATED_WAVEFRONT_SGPR_COUNT
        type: b4
        doc: |
          Blocks of 8 SGPRs, less one. From gfx10 on it has no meaning, though
          LLVM before 22 sets it.
      - id: priority
        -orig-id: PRIORITY
        type: b2
        doc: Wave priority at start; the command processor fills it in.
      - id: float_round_mode_32
        -orig-id: FLOAT_ROUND_MODE_32
        type: b2
        enum: float_round_modes
        doc: Initial rounding of 32-bit floats.
      - id: float_round_mode_16_64
        -orig-id: FLOAT_ROUND_MODE_16_64
        type: b2
        enum: float_round_modes
        doc: Initial rounding of 16-bit and 64-bit floats.
      - id: float_denorm_mode_32
        -orig-id: FLOAT_DENORM_MODE_32
        type: b2
        enum: float_denorm_modes
        doc: Initial denormal handling of 32-bit floats.
      - id: float_denorm_mode_16_64
        -orig-id: FLOAT_DENORM_MODE_16_64
        type: b2
        enum: float_denorm_modes
        doc: Initial denormal handling of 16-bit and 64-bit floats.
      - id: priv
        -orig-id: PRIV
        type: b1
        doc: Start in trap handler mode; the command processor fills it in.
      - id: enable_dx10_clamp
        -orig-id: ENABLE_DX10_CLAMP
        type: b1
        if: generation >= 60 and generation < 120
        doc: Clamp NaN to zero.
      - id: enable_wg_rr_en
        -orig-id: ENABLE_WG_RR_EN
        type: b1
        if: generation >= 120
        doc: Schedule waves round-robin instead of oldest first.
      - id: reserved1
        type: b1
        if: not (generation >= 60)
      - id: debug_mode
        -orig-id: DEBUG_MODE
        type: b1
        doc: Start in single-step mode; the command processor fills it in.
      - id: enable_ieee_mode
        -orig-id: ENABLE_IEEE_MODE
        type: b1
        if: generation >= 60 and generation < 120
        doc: Quiet and propagate signalling NaNs.
      - id: disable_perf
        -orig-id: DISABLE_PERF
        type: b1
        if: generation >= 120
        doc: Named in LLVM's header; its guide says only that it must be 0.
      - id: reserved2
        type: b1
        if: not (generation >= 60)
      - id: bulky
        -orig-id: BULKY
        type: b1
        doc: Allow one work-group for each compute unit.
      - id: cdbg_user
        -orig-id: CDBG_USER
        type: b1
        doc: A flag for debuggers; the command processor fills it in.
      - id: fp16_ovfl
        -orig-id: FP16_OVFL
        type: b1
        if: generation >= 90
        doc: Clamp overflowing 16-bit floats to the largest finite value.
      - id: reserved3
        -orig-id: RESERVED0
        type: b1
        if: not (generation >= 90)
      - id: flat_scratch_is_nv
        -orig-id: FLAT_SCRATCH_IS_NV
        type: b1
        if: generation == 125
        doc: Treat flat accesses to scratch as non-volatile.
      - id: reserved4
        -orig-id: RESERVED1
        type: b1
        if: generation != 125
      - id: reserved5
        -orig-id: RESERVED2
        type: b1
      - id: wgp_mode
        -orig-id: WGP_MODE
        type: b1
        if: generation >= 100
        doc: |
          Run a work-group on a work-group processor, not on one compute unit.
      - id: mem_ordered
        -orig-id: MEM_ORDERED
        type: b1
        if: generation >= 100
        doc: Report memory loads and samples as complete in order.
      - id: fwd_progress
        -orig-id: FWD_PROGRESS
        type: b1
        if: generation >= 100
        doc: Schedule so that every wave makes progress.
      - id: reserved6
        -orig-id: RESERVED3
        type: b3
        if: not (generation >= 100)
  rsrc2_fields:
    params:
      - id: generation
        type: u1
    seq:
      - id: enable_private_segment
        -orig-id: ENABLE_PRIVATE_SEGMENT
        type: b1
        doc: Set up scratch for the kernel.
      - id: user_sgpr_count_low
        -orig-id: USER_SGPR_COUNT
        type: b5
        doc: See `user_sgpr_count`.
      - id: user_sgpr_count_high
        -orig-id: USER_SGPR_COUNT
        type: b1
        if: generation >= 125
        doc: See `user_sgpr_count`.
      - id: enable_trap_handler
        -orig-id: ENABLE_TRAP_HANDLER
        type: b1
        if: generation >= 60 and generation < 120
        doc: A trap handler is present; the command processor fills it in.
      - id: enable_dynamic_vgpr
        -orig-id: ENABLE_DYNAMIC_VGPR
        type: b1
        if: generation == 120
        doc: Waves allocate VGPRs while they run.
      - id: reserved1
        type: b1
        if: not (generation >= 60)
      - id: enable_sgpr_workgroup_id_x
        -orig-id: ENABLE_SGPR_WORKGROUP_ID_X
        type: b1
        doc: Pass the work-group's X index in an SGPR.
      - id: enable_sgpr_workgroup_id_y
        -orig-id: ENABLE_SGPR_WORKGROUP_ID_Y
        type: b1
        doc: Pass the work-group's Y index in an SGPR.
      - id: enable_sgpr_workgroup_id_z
        -orig-id: ENABLE_SGPR_WORKGROUP_ID_Z
        type: b1
        doc: Pass the work-group's Z index in an SGPR.
      - id: enable_sgpr_workgroup_info
        -orig-id: ENABLE_SGPR_WORKGROUP_INFO
        type: b1
        doc: Pass facts about the work-group in an SGPR.
      - id: enable_vgpr_workitem_id
        -orig-id: ENABLE_VGPR_WORKITEM_ID
        type: b2
        enum: workitem_ids
        doc: Which work-item indexes arrive in VGPRs.
      - id: enable_exception_address_watch
        -orig-id: ENABLE_EXCEPTION_ADDRESS_WATCH
        type: b1
        doc: Trap on a watched address; the command processor fills it in.
      - id: enable_exception_memory
        -orig-id: ENABLE_EXCEPTION_MEMORY
        type: b1
        doc: Trap on a memory violation; the command processor fills it in.
      - id: granulated_lds_size
        -orig-id: GRANULATED_LDS_SIZE
        type: b9
        doc: |
          0 in files; the command processor takes it from the dispatch packet.
      - id: enable_exception_ieee_754_fp_invalid_operation
        -orig-id: ENABLE_EXCEPTION_IEEE_754_FP_INVALID_OPERATION
        type: b1
        doc: Trap on an invalid floating-point operation.
      - id: enable_exception_fp_denormal_source
        -orig-id: ENABLE_EXCEPTION_FP_DENORMAL_SOURCE
        type: b1
        doc: Trap on a denormal operand.
      - id: enable_exception_ieee_754_fp_division_by_zero
        -orig-id: ENABLE_EXCEPTION_IEEE_754_FP_DIVISION_BY_ZERO
        type: b1
        doc: Trap on floating-point division by zero.
      - id: enable_exception_ieee_754_fp_overflow
        -orig-id: ENABLE_EXCEPTION_IEEE_754_FP_OVERFLOW
        type: b1
        doc: Trap on floating-point overflow.
      - id: enable_exception_ieee_754_fp_underflow
        -orig-id: ENABLE_EXCEPTION_IEEE_754_FP_UNDERFLOW
        type: b1
        doc: Trap on floating-point underflow.
      - id: enable_exception_ieee_754_fp_inexact
        -orig-id: ENABLE_EXCEPTION_IEEE_754_FP_INEXACT
        type: b1
        doc: Trap on an inexact floating-point result.
      - id: enable_exception_int_divide_by_zero
        -orig-id: ENABLE_EXCEPTION_INT_DIVIDE_BY_ZERO
        type: b1
        doc: Trap on integer division by zero.
      - id: reserved2
        -orig-id: RESERVED0
        type: b1
    instances:
      user_sgpr_count:
        -orig-id: USER_SGPR_COUNT
        value: >-
          user_sgpr_count_low.as<s4>
          + (generation >= 125 and user_sgpr_count_high == true ? 32 : 0)
          .as<s4>
        doc: SGPRs that the command processor fills before the kernel starts.
  rsrc3_fields:
    params:
      - id: generation
        type: u1
    seq:
      - id: shared_vgpr_count
        -orig-id: SHARED_VGPR_COUNT
        type: b4
        if: generation == 100 or generation == 110
        doc: Blocks of 8 VGPRs that the halves of a wave64 share.
      - id: reserved4
        -orig-id: RESERVED0
        type: b4
        if: generation >= 120
      - id: inst_pref_size_low
        -orig-id: INST_PREF_SIZE
        type: b6
        if: generation >= 110
        doc: See `inst_pref_size`.
      - id: inst_pref_size_high
        -orig-id: INST_PREF_SIZE
        type: b2
        if: generation >= 120
        doc: See `inst_pref_size`.
      - id: reserved1
        type: b32
        if: not (generation >= 91)
      - id: accum_offset
        -orig-id: ACCUM_OFFSET
        type: b6
        if: generation == 91
        doc: The first AGPR in the unified register file is (value + 1) * 4.
      - id: reserved2
        -orig-id: RESERVED0
        type: b10
        if: generation == 91
      - id: tg_split
        -orig-id: TG_SPLIT
        type: b1
        if: generation == 91
        doc: The waves of a work-group may run on different compute units.
      - id: reserved3
        -orig-id: RESERVED1
        type: b15
        if: generation == 91
      - id: reserved5
        -orig-id: RESERVED1
        type: b8
        if: generation == 100
      - id: trap_on_start
        -orig-id: TRAP_ON_START
        type: b1
        if: generation == 110
        doc: Enter the trap handler when a wave starts.
      - id: trap_on_end
        -orig-id: TRAP_ON_END
        type: b1
        if: generation == 110
        doc: Enter the trap handler when a wave ends.
      - id: reserved6
        -orig-id: RESERVED2
        type: b1
        if: generation >= 100
      - id: glg_en
        -orig-id: GLG_EN
        type: b1
        if: generation >= 120
        doc: Turn on the group launch guarantee.
      - id: reserved7
        -orig-id: RESERVED3
        type: b1
        if: generation == 100 or generation == 110
      - id: reserved8
        -orig-id: RESERVED4
        type: b8
        if: generation >= 100 and generation < 125
      - id: named_bar_cnt
        -orig-id: NAMED_BAR_CNT
        type: b3
        if: generation >= 125
        doc: Named barriers for each work-group, in blocks of 4.
      - id: enable_dynamic_vgpr
        -orig-id: ENABLE_DYNAMIC_VGPR
        type: b1
        if: generation == 125
        doc: Waves allocate VGPRs while they run.
      - id: tcp_split
        -orig-id: TCP_SPLIT
        type: b3
        if: generation == 125
        doc: |
          How 448 KiB are split between LDS and the vector cache: 0 for no
          preference, otherwise (value - 1) * 64 KiB of LDS.
      - id: enable_didt_throttle
        -orig-id: ENABLE_DIDT_THROTTLE
        type: b1
        if: generation == 125
        doc: Turn on DIDT throttling for all compute pipes.
      - id: reserved11
        type: b5
        if: generation > 125
      - id: reserved9
        -orig-id: RESERVED5
        type: b9
        if: generation >= 100
      - id: reserved10
        -orig-id: RESERVED6
        type: b1
        if: generation == 100
      - id: image_op
        -orig-id: IMAGE_OP
        type: b1
        if: generation >= 110
        doc: The kernel uses image instructions.
    instances:
      inst_pref_size:
        -orig-id: INST_PREF_SIZE
        value: >-
          inst_pref_size_low.as<s4>
          + (generation >= 120 ? inst_pref_size_high.as<s4> : 0) * 64
        if: generation >= 110
        doc: Code to prefetch at the entry, in units of 128 bytes.
  property_fields:
    -webide-representation: '{this:flags}'
    seq:
      - id: enable_sgpr_private_segment_buffer
        -orig-id: ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER
        type: b1
        doc: Pass the scratch buffer descriptor in 4 user SGPRs.
      - id: enable_sgpr_dispatch_ptr
        -orig-id: ENABLE_SGPR_DISPATCH_PTR
        type: b1
        doc: Pass the dispatch packet's address in 2 user SGPRs.
      - id: enable_sgpr_queue_ptr
        -orig-id: ENABLE_SGPR_QUEUE_PTR
        type: b1
        doc: Pass the queue's address in 2 user SGPRs.
      - id: enable_sgpr_kernarg_segment_ptr
        -orig-id: ENABLE_SGPR_KERNARG_SEGMENT_PTR
        type: b1
        doc: Pass the arguments' address in 2 user SGPRs.
      - id: enable_sgpr_dispatch_id
        -orig-id: ENABLE_SGPR_DISPATCH_ID
        type: b1
        doc: Pass the dispatch ID in 2 user SGPRs.
      - id: enable_sgpr_flat_scratch_init
        -orig-id: ENABLE_SGPR_FLAT_SCRATCH_INIT
        type: b1
        doc: Pass the flat scratch base in 2 user SGPRs.
      - id: enable_sgpr_private_segment_size
        -orig-id: ENABLE_SGPR_PRIVATE_SEGMENT_SIZE
        type: b1
        doc: Pass the scratch size in 1 user SGPR.
      - id: reserved1
        -orig-id: RESERVED0
        type: b3
      - id: enable_wavefront_size32
        -orig-id: ENABLE_WAVEFRONT_SIZE32
        type: b1
        doc: Waves have 32 lanes, not 64. Always clear before gfx10.
      - id: uses_dynamic_stack
        -orig-id: USES_DYNAMIC_STACK
        type: b1
        doc: The stack size is not known at compile time.
      - id: reserved2
        -orig-id: RESERVED1
        type: b4
  preload_fields:
    -webide-representation: '{length:dec} dwords from {offset:dec}'
    seq:
      - id: length
        -orig-id: KERNARG_PRELOAD_SPEC_LENGTH
        type: b7
        doc: Dwords of arguments that are loaded into user SGPRs.
      - id: offset
        -orig-id: KERNARG_PRELOAD_SPEC_OFFSET
        type: b9
        doc: The first of them, in dwords from the start of the arguments.
enums:
  float_round_modes:
    0:
      id: near_even
      -orig-id: FLOAT_ROUND_MODE_NEAR_EVEN
    1:
      id: plus_infinity
      -orig-id: FLOAT_ROUND_MODE_PLUS_INFINITY
    2:
      id: minus_infinity
      -orig-id: FLOAT_ROUND_MODE_MINUS_INFINITY
    3:
      id: zero
      -orig-id: FLOAT_ROUND_MODE_ZERO
  float_denorm_modes:
    0:
      id: flush_src_dst
      -orig-id: FLOAT_DENORM_MODE_FLUSH_SRC_DST
    1:
      id: flush_dst
      -orig-id: FLOAT_DENORM_MODE_FLUSH_DST
    2:
      id: flush_src
      -orig-id: FLOAT_DENORM_MODE_FLUSH_SRC
    3:
      id: flush_none
      -orig-id: FLOAT_DENORM_MODE_FLUSH_NONE
  workitem_ids:
    0:
      id: x
      -orig-id: SYSTEM_VGPR_WORKITEM_ID_X
    1:
      id: x_y
      -orig-id: SYSTEM_VGPR_WORKITEM_ID_X_Y
    2:
      id: x_y_z
      -orig-id: SYSTEM_VGPR_WORKITEM_ID_X_Y_Z
    3:
      id: undefined
      -orig-id: SYSTEM_VGPR_WORKITEM_ID_UNDEFINED
