# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class AmdKernelCode(KaitaiStruct):
    """The 256-byte `amd_kernel_code_t` in front of a kernel's instructions, which a
    symbol of type STT_AMDGPU_HSA_KERNEL points at. Mesa objects have it too. The
    kernel descriptor replaced it and kept the place of its register words.
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Target/AMDGPU/AMDKernelCodeT.h
    """
    def __init__(self, generation, _io, _parent=None, _root=None):
        super(AmdKernelCode, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self.generation = generation
        self._read()

    def _read(self):
        from . import amdgpu_kernel_descriptor
        self.version_major = self._io.read_u4le()
        self.version_minor = self._io.read_u4le()
        self.machine_kind = self._io.read_u2le()
        self.machine_version_major = self._io.read_u2le()
        self.machine_version_minor = self._io.read_u2le()
        self.machine_version_stepping = self._io.read_u2le()
        self.kernel_code_entry_byte_offset = self._io.read_s8le()
        self.kernel_code_prefetch_byte_offset = self._io.read_s8le()
        self.kernel_code_prefetch_byte_size = self._io.read_u8le()
        self.reserved1 = self._io.read_bytes(8)
        self._raw_compute_pgm_rsrc1 = self._io.read_bytes(4)
        _io__raw_compute_pgm_rsrc1 = KaitaiStream(BytesIO(self._raw_compute_pgm_rsrc1))
        self.compute_pgm_rsrc1 = amdgpu_kernel_descriptor.AmdgpuKernelDescriptor.Rsrc1Fields(self.generation, _io__raw_compute_pgm_rsrc1)
        self._raw_compute_pgm_rsrc2 = self._io.read_bytes(4)
        _io__raw_compute_pgm_rsrc2 = KaitaiStream(BytesIO(self._raw_compute_pgm_rsrc2))
        self.compute_pgm_rsrc2 = amdgpu_kernel_descriptor.AmdgpuKernelDescriptor.Rsrc2Fields(self.generation, _io__raw_compute_pgm_rsrc2)
        self._raw_code_properties = self._io.read_bytes(4)
        _io__raw_code_properties = KaitaiStream(BytesIO(self._raw_code_properties))
        self.code_properties = AmdKernelCode.LegacyPropertyFields(_io__raw_code_properties, self, self._root)
        self.workitem_private_segment_byte_size = self._io.read_u4le()
        self.workgroup_group_segment_byte_size = self._io.read_u4le()
        self.gds_segment_byte_size = self._io.read_u4le()
        self.kernarg_segment_byte_size = self._io.read_u8le()
        self.workgroup_fbarrier_count = self._io.read_u4le()
        self.wavefront_sgpr_count = self._io.read_u2le()
        self.workitem_vgpr_count = self._io.read_u2le()
        self.debugger_vgpr_first = self._io.read_u2le()
        self.debugger_vgpr_count = self._io.read_u2le()
        self.debugger_sgpr_first = self._io.read_u2le()
        self.debugger_sgpr_count = self._io.read_u2le()
        self.debug_wavefront_private_segment_offset_sgpr = self._io.read_u2le()
        self.debug_private_segment_buffer_sgpr = self._io.read_u2le()
        self.kernarg_segment_alignment = self._io.read_u1()
        self.group_segment_alignment = self._io.read_u1()
        self.private_segment_alignment = self._io.read_u1()
        self.wavefront_size = self._io.read_u1()
        self.call_convention = self._io.read_s4le()
        self.reserved2 = self._io.read_bytes(12)
        self.runtime_loader_kernel_symbol = self._io.read_bytes(8)
        self.control_directives = self._io.read_bytes(128)


    def _fetch_instances(self):
        pass
        self.compute_pgm_rsrc1._fetch_instances()
        self.compute_pgm_rsrc2._fetch_instances()
        self.code_properties._fetch_instances()

    class LegacyPropertyFields(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdKernelCode.LegacyPropertyFields, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.enable_sgpr_private_segment_buffer = self._io.read_bits_int_le(1) != 0
            self.enable_sgpr_dispatch_ptr = self._io.read_bits_int_le(1) != 0
            self.enable_sgpr_queue_ptr = self._io.read_bits_int_le(1) != 0
            self.enable_sgpr_kernarg_segment_ptr = self._io.read_bits_int_le(1) != 0
            self.enable_sgpr_dispatch_id = self._io.read_bits_int_le(1) != 0
            self.enable_sgpr_flat_scratch_init = self._io.read_bits_int_le(1) != 0
            self.enable_sgpr_private_segment_size = self._io.read_bits_int_le(1) != 0
            self.enable_sgpr_grid_workgroup_count_x = self._io.read_bits_int_le(1) != 0
            self.enable_sgpr_grid_workgroup_count_y = self._io.read_bits_int_le(1) != 0
            self.enable_sgpr_grid_workgroup_count_z = self._io.read_bits_int_le(1) != 0
            self.enable_wavefront_size32 = self._io.read_bits_int_le(1) != 0
            self.reserved1 = self._io.read_bits_int_le(5)
            self.enable_ordered_append_gds = self._io.read_bits_int_le(1) != 0
            self.private_element_size = self._io.read_bits_int_le(2)
            self.is_ptr64 = self._io.read_bits_int_le(1) != 0
            self.is_dynamic_callstack = self._io.read_bits_int_le(1) != 0
            self.is_debug_supported = self._io.read_bits_int_le(1) != 0
            self.is_xnack_supported = self._io.read_bits_int_le(1) != 0
            self.reserved2 = self._io.read_bits_int_le(9)


        def _fetch_instances(self):
            pass



