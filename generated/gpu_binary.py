# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class GpuBinary(KaitaiStruct):
    """Looks at the first bytes and picks the spec that reads `content`. `images` is
    the short way to the GPU code in it, and `members` the way into an archive.
    """

    class FileKinds(IntEnum):
        other = 0
        code_object = 1
        host = 2
        bundles = 3
        offload_binaries = 4
        archive = 5
        kpack = 6
        aks2 = 7
    def __init__(self, _io, _parent=None, _root=None):
        super(GpuBinary, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        pass


    def _fetch_instances(self):
        pass
        _ = self.bigobj_class
        if hasattr(self, '_m_bigobj_class'):
            pass

        _ = self.coff_machine
        if hasattr(self, '_m_coff_machine'):
            pass

        _ = self.content
        if hasattr(self, '_m_content'):
            pass
            _on = self.kind
            if _on == GpuBinary.FileKinds.aks2:
                pass
                self._m_content._fetch_instances()
            elif _on == GpuBinary.FileKinds.archive:
                pass
                self._m_content._fetch_instances()
            elif _on == GpuBinary.FileKinds.bundles:
                pass
                self._m_content._fetch_instances()
            elif _on == GpuBinary.FileKinds.code_object:
                pass
                self._m_content._fetch_instances()
            elif _on == GpuBinary.FileKinds.host:
                pass
                self._m_content._fetch_instances()
            elif _on == GpuBinary.FileKinds.kpack:
                pass
                self._m_content._fetch_instances()
            elif _on == GpuBinary.FileKinds.offload_binaries:
                pass
                self._m_content._fetch_instances()

        _ = self.elf_machine
        if hasattr(self, '_m_elf_machine'):
            pass

        _ = self.images
        if hasattr(self, '_m_images'):
            pass
            for i in range(len(self._m_images)):
                pass
                self._m_images[i]._fetch_instances()


        _ = self.magic
        if hasattr(self, '_m_magic'):
            pass

        _ = self.members
        if hasattr(self, '_m_members'):
            pass
            for i in range(len(self._m_members)):
                pass
                self._m_members[i]._fetch_instances()


        _ = self.parts
        if hasattr(self, '_m_parts'):
            pass
            for i in range(len(self._m_parts)):
                pass
                self._m_parts[i]._fetch_instances()



    class GpuImage(KaitaiStruct):
        """Holds indexes and no reference to its container, which the Web IDE would
        copy into every row.
        """
        def __init__(self, part_index, group_index, entry_index, _io, _parent=None, _root=None):
            super(GpuBinary.GpuImage, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.part_index = part_index
            self.group_index = group_index
            self.entry_index = entry_index
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass

        @property
        def code_object(self):
            if hasattr(self, '_m_code_object'):
                return self._m_code_object

            if self.has_code_object:
                pass
                self._m_code_object = self.image.code_object

            return getattr(self, '_m_code_object', None)

        @property
        def container(self):
            if hasattr(self, '_m_container'):
                return self._m_container

            self._m_container = self._root.parts[self.part_index].kind
            return getattr(self, '_m_container', None)

        @property
        def has_code_object(self):
            if hasattr(self, '_m_has_code_object'):
                return self._m_has_code_object

            from . import device_image
            self._m_has_code_object =  ((self.has_image) and (self.image.kind == device_image.DeviceImage.ImageKinds.code_object)) 
            return getattr(self, '_m_has_code_object', None)

        @property
        def has_image(self):
            if hasattr(self, '_m_has_image'):
                return self._m_has_image

            self._m_has_image =  ((self.entry_index < self.num_entries) and ( (((not (self.is_entry))) or (self.len_entry != 0)) )) 
            return getattr(self, '_m_has_image', None)

        @property
        def image(self):
            if hasattr(self, '_m_image'):
                return self._m_image

            if self.has_image:
                pass
                self._m_image = (self._root.parts[self.part_index].bundles[self.group_index].table.entries[self.entry_index].body if self.container == GpuBinary.FileKinds.bundles else (self._root.parts[self.part_index].binaries[self.group_index].entries[self.entry_index].image if self.container == GpuBinary.FileKinds.offload_binaries else (self.kpack_image if self.container == GpuBinary.FileKinds.kpack else self._root.parts[self.part_index].image)))

            return getattr(self, '_m_image', None)

        @property
        def is_entry(self):
            """The row is an entry of a bundle or of an offload binary."""
            if hasattr(self, '_m_is_entry'):
                return self._m_is_entry

            self._m_is_entry =  ((self.entry_index < self.num_entries) and ( ((self.container == GpuBinary.FileKinds.bundles) or (self.container == GpuBinary.FileKinds.offload_binaries)) )) 
            return getattr(self, '_m_is_entry', None)

        @property
        def is_packed(self):
            """The row stands for a whole group in zstd or xz that was not expanded.
            Kaitai Struct expands only zlib by itself.
            """
            if hasattr(self, '_m_is_packed'):
                return self._m_is_packed

            self._m_is_packed =  ((self.container == GpuBinary.FileKinds.aks2) or ( ((self.container == GpuBinary.FileKinds.kpack) and ((not (self._root.content.has_bodies)))) ) or ( ((self.container == GpuBinary.FileKinds.bundles) and ((not (self._root.parts[self.part_index].bundles[self.group_index].has_table)))) )) 
            return getattr(self, '_m_is_packed', None)

        @property
        def kernels(self):
            if hasattr(self, '_m_kernels'):
                return self._m_kernels

            if self.has_code_object:
                pass
                self._m_kernels = self.code_object.kernels

            return getattr(self, '_m_kernels', None)

        @property
        def kpack_image(self):
            if hasattr(self, '_m_kpack_image'):
                return self._m_kpack_image

            if  ((self.container == GpuBinary.FileKinds.kpack) and (self.has_image)) :
                pass
                self._m_kpack_image = self._root.content.blobs[self.entry_index].body

            return getattr(self, '_m_kpack_image', None)

        @property
        def label(self):
            """For display."""
            if hasattr(self, '_m_label'):
                return self._m_label

            self._m_label = ((u"xz" if self.container == GpuBinary.FileKinds.aks2 else u"zstd") + u". To expand it, run: softgpu-ksy extract FILE -o DIR" if self.is_packed else (u"empty" if self.num_entries == 0 else (self._root.parts[self.part_index].bundles[self.group_index].table.entries[self.entry_index].id if self.container == GpuBinary.FileKinds.bundles else (self._root.parts[self.part_index].binaries[self.group_index].entries[self.entry_index].arch if self.container == GpuBinary.FileKinds.offload_binaries else (u"ordinal " + str(self.entry_index) if self.container == GpuBinary.FileKinds.kpack else (self._root.parts[self.part_index].section.name if self._root.parts[self.part_index].is_section else u"the whole file"))))))
            return getattr(self, '_m_label', None)

        @property
        def len_entry(self):
            if hasattr(self, '_m_len_entry'):
                return self._m_len_entry

            if self.is_entry:
                pass
                self._m_len_entry = (self._root.parts[self.part_index].bundles[self.group_index].table.entries[self.entry_index].header.len_body if self.container == GpuBinary.FileKinds.bundles else self._root.parts[self.part_index].binaries[self.group_index].entries[self.entry_index].len_image)

            return getattr(self, '_m_len_entry', None)

        @property
        def next_entry_index(self):
            if hasattr(self, '_m_next_entry_index'):
                return self._m_next_entry_index

            self._m_next_entry_index = (self.entry_index + 1 if self.entry_index + 1 < self.num_entries else 0)
            return getattr(self, '_m_next_entry_index', None)

        @property
        def next_group_index(self):
            if hasattr(self, '_m_next_group_index'):
                return self._m_next_group_index

            self._m_next_group_index = (self.group_index if self.next_entry_index != 0 else (self.group_index + 1) % self._root.parts[self.part_index].num_groups)
            return getattr(self, '_m_next_group_index', None)

        @property
        def next_part_index(self):
            if hasattr(self, '_m_next_part_index'):
                return self._m_next_part_index

            self._m_next_part_index = (self.part_index if  ((self.next_entry_index != 0) or (self.next_group_index != 0))  else self._root.parts[self.part_index].next_index)
            return getattr(self, '_m_next_part_index', None)

        @property
        def num_entries(self):
            """In this row's group."""
            if hasattr(self, '_m_num_entries'):
                return self._m_num_entries

            self._m_num_entries = (0 if self.is_packed else (len(self._root.parts[self.part_index].bundles[self.group_index].table.entries) if self.container == GpuBinary.FileKinds.bundles else (len(self._root.parts[self.part_index].binaries[self.group_index].entries) if self.container == GpuBinary.FileKinds.offload_binaries else (self._root.content.num_bodies if self.container == GpuBinary.FileKinds.kpack else 1))))
            return getattr(self, '_m_num_entries', None)

        @property
        def summary(self):
            """For display. Bundles and offload binaries count from 0."""
            if hasattr(self, '_m_summary'):
                return self._m_summary

            self._m_summary = ((u"bundle " + str(self.group_index) + u": " if self.container == GpuBinary.FileKinds.bundles else (u"binary " + str(self.group_index) + u": " if self.container == GpuBinary.FileKinds.offload_binaries else u"")) + self.label) + (u", " + str(self.len_entry) + u" bytes" if self.is_entry else u"")
            return getattr(self, '_m_summary', None)


    class GpuMember(KaitaiStruct):
        """A member of an archive. The archive in `content` has its header."""
        def __init__(self, index, _io, _parent=None, _root=None):
            super(GpuBinary.GpuMember, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.index = index
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass

        @property
        def file(self):
            if hasattr(self, '_m_file'):
                return self._m_file

            if self.has_file:
                pass
                self._m_file = self._root.content.members[self.index].body

            return getattr(self, '_m_file', None)

        @property
        def has_file(self):
            if hasattr(self, '_m_has_file'):
                return self._m_has_file

            self._m_has_file =  ((self._root.content.members[self.index].has_body) and ((not (self._root.content.members[self.index].is_table)))) 
            return getattr(self, '_m_has_file', None)

        @property
        def images(self):
            if hasattr(self, '_m_images'):
                return self._m_images

            if  ((self.has_file) and (self.file.has_images)) :
                pass
                self._m_images = self.file.images

            return getattr(self, '_m_images', None)

        @property
        def name(self):
            if hasattr(self, '_m_name'):
                return self._m_name

            self._m_name = self._root.content.members[self.index].name
            return getattr(self, '_m_name', None)


    class GpuPart(KaitaiStruct):
        """An offload section of a host file, or all of another file. It holds groups
        of entries: bundles, offload binaries or a pack.
        """
        def __init__(self, index, _io, _parent=None, _root=None):
            super(GpuBinary.GpuPart, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.index = index
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass
            _ = self.whole_file
            if hasattr(self, '_m_whole_file'):
                pass
                self._m_whole_file._fetch_instances()


        @property
        def binaries(self):
            if hasattr(self, '_m_binaries'):
                return self._m_binaries

            if self.kind == GpuBinary.FileKinds.offload_binaries:
                pass
                self._m_binaries = (self.section.body if self.is_section else self._root.content).binaries

            return getattr(self, '_m_binaries', None)

        @property
        def bundles(self):
            if hasattr(self, '_m_bundles'):
                return self._m_bundles

            if self.kind == GpuBinary.FileKinds.bundles:
                pass
                self._m_bundles = (self.section.body if self.is_section else self._root.content).bundles

            return getattr(self, '_m_bundles', None)

        @property
        def filled_index(self):
            """This part if it has a group, and otherwise the next that has."""
            if hasattr(self, '_m_filled_index'):
                return self._m_filled_index

            self._m_filled_index = (self.index if self.num_groups != 0 else self.next_index)
            return getattr(self, '_m_filled_index', None)

        @property
        def image(self):
            if hasattr(self, '_m_image'):
                return self._m_image

            if self.is_image:
                pass
                self._m_image = (self.section.body if self.is_section else self.whole_file)

            return getattr(self, '_m_image', None)

        @property
        def is_image(self):
            if hasattr(self, '_m_is_image'):
                return self._m_is_image

            self._m_is_image =  ((self.kind == GpuBinary.FileKinds.code_object) or (self.kind == GpuBinary.FileKinds.other)) 
            return getattr(self, '_m_is_image', None)

        @property
        def is_section(self):
            if hasattr(self, '_m_is_section'):
                return self._m_is_section

            self._m_is_section = self._root.kind == GpuBinary.FileKinds.host
            return getattr(self, '_m_is_section', None)

        @property
        def kind(self):
            """The kind `host` stands for a section that holds no device code."""
            if hasattr(self, '_m_kind'):
                return self._m_kind

            from . import host_binary
            self._m_kind = (self._root.kind if (not (self.is_section)) else (GpuBinary.FileKinds.host if (not (self.section.has_body)) else (GpuBinary.FileKinds.bundles if self.section.kind == host_binary.HostBinary.HostSectionKinds.fat_binary else (GpuBinary.FileKinds.offload_binaries if self.section.kind == host_binary.HostBinary.HostSectionKinds.offload_binaries else (GpuBinary.FileKinds.other if self.section.kind == host_binary.HostBinary.HostSectionKinds.bundle_entry else GpuBinary.FileKinds.host)))))
            return getattr(self, '_m_kind', None)

        @property
        def next_index(self):
            if hasattr(self, '_m_next_index'):
                return self._m_next_index

            self._m_next_index = (self._root.num_parts if self.index + 1 == self._root.num_parts else self._root.parts[self.index + 1].filled_index)
            return getattr(self, '_m_next_index', None)

        @property
        def num_groups(self):
            if hasattr(self, '_m_num_groups'):
                return self._m_num_groups

            from . import device_image
            self._m_num_groups = (len(self.bundles) if self.kind == GpuBinary.FileKinds.bundles else (len(self.binaries) if self.kind == GpuBinary.FileKinds.offload_binaries else (0 if  ((self.kind == GpuBinary.FileKinds.host) or ( ((self.is_image) and (self.image.kind == device_image.DeviceImage.ImageKinds.other)) ))  else 1)))
            return getattr(self, '_m_num_groups', None)

        @property
        def section(self):
            if hasattr(self, '_m_section'):
                return self._m_section

            if self.is_section:
                pass
                self._m_section = self._root.content.offload_sections[self.index]

            return getattr(self, '_m_section', None)

        @property
        def whole_file(self):
            if hasattr(self, '_m_whole_file'):
                return self._m_whole_file

            from . import device_image
            if  ((self.is_image) and ((not (self.is_section)))) :
                pass
                _pos = self._io.pos()
                self._io.seek(0)
                self._m_whole_file = device_image.DeviceImage(self._io)
                self._io.seek(_pos)

            return getattr(self, '_m_whole_file', None)


    @property
    def bigobj_class(self):
        """Its first bytes, which tell a bigobj from an import library's member."""
        if hasattr(self, '_m_bigobj_class'):
            return self._m_bigobj_class

        if self._io.size() >= 20:
            pass
            _pos = self._io.pos()
            self._io.seek(12)
            self._m_bigobj_class = self._io.read_bytes(4)
            self._io.seek(_pos)

        return getattr(self, '_m_bigobj_class', None)

    @property
    def coff_machine(self):
        """A COFF object has no magic; 0x5a4d is the `MZ` of a PE image."""
        if hasattr(self, '_m_coff_machine'):
            return self._m_coff_machine

        if self._io.size() >= 20:
            pass
            _pos = self._io.pos()
            self._io.seek(0)
            self._m_coff_machine = self._io.read_u2le()
            self._io.seek(_pos)

        return getattr(self, '_m_coff_machine', None)

    @property
    def content(self):
        if hasattr(self, '_m_content'):
            return self._m_content

        from . import aks2_pack, amdgpu_code_object, ar_archive, hip_fat_binary, host_binary, kpack_archive, offload_binary
        if self.kind != GpuBinary.FileKinds.other:
            pass
            _pos = self._io.pos()
            self._io.seek(0)
            _on = self.kind
            if _on == GpuBinary.FileKinds.aks2:
                pass
                self._m_content = aks2_pack.Aks2Pack(self._io)
            elif _on == GpuBinary.FileKinds.archive:
                pass
                self._m_content = ar_archive.ArArchive(self._io)
            elif _on == GpuBinary.FileKinds.bundles:
                pass
                self._m_content = hip_fat_binary.HipFatBinary(self._io)
            elif _on == GpuBinary.FileKinds.code_object:
                pass
                self._m_content = amdgpu_code_object.AmdgpuCodeObject(self._io)
            elif _on == GpuBinary.FileKinds.host:
                pass
                self._m_content = host_binary.HostBinary(self._io)
            elif _on == GpuBinary.FileKinds.kpack:
                pass
                self._m_content = kpack_archive.KpackArchive(self._io)
            elif _on == GpuBinary.FileKinds.offload_binaries:
                pass
                self._m_content = offload_binary.OffloadBinary(self._io)
            self._io.seek(_pos)

        return getattr(self, '_m_content', None)

    @property
    def elf_machine(self):
        """In the file's own byte order."""
        if hasattr(self, '_m_elf_machine'):
            return self._m_elf_machine

        if self._io.size() >= 20:
            pass
            _pos = self._io.pos()
            self._io.seek(18)
            self._m_elf_machine = self._io.read_bytes(2)
            self._io.seek(_pos)

        return getattr(self, '_m_elf_machine', None)

    @property
    def has_images(self):
        if hasattr(self, '_m_has_images'):
            return self._m_has_images

        self._m_has_images =  ((self.num_parts != 0) and (self.parts[0].filled_index != self.num_parts)) 
        return getattr(self, '_m_has_images', None)

    @property
    def images(self):
        """Every entry of every bundle, offload binary or pack in the file, in one
        list. A file that is an image by itself has one row.
        """
        if hasattr(self, '_m_images'):
            return self._m_images

        if self.has_images:
            pass
            self._m_images = []
            i = 0
            while True:
                _ = GpuBinary.GpuImage((self.parts[0].filled_index if i == 0 else self.images[i - 1].next_part_index), (0 if i == 0 else self.images[i - 1].next_group_index), (0 if i == 0 else self.images[i - 1].next_entry_index), self._io, self, self._root)
                self._m_images.append(_)
                if _.next_part_index == self.num_parts:
                    break
                i += 1

        return getattr(self, '_m_images', None)

    @property
    def kind(self):
        if hasattr(self, '_m_kind'):
            return self._m_kind

        self._m_kind = (GpuBinary.FileKinds.other if self._io.size() < 20 else ((GpuBinary.FileKinds.code_object if  ((self.elf_machine == b"\xE0\x00") or (self.elf_machine == b"\x00\xE0"))  else GpuBinary.FileKinds.host) if self.magic == b"\x7F\x45\x4C\x46" else (GpuBinary.FileKinds.bundles if  ((self.magic == b"\x5F\x5F\x43\x4C") or (self.magic == b"\x43\x43\x4F\x42"))  else (GpuBinary.FileKinds.offload_binaries if self.magic == b"\x10\xFF\x10\xAD" else (GpuBinary.FileKinds.archive if  ((self.magic == b"\x21\x3C\x61\x72") or (self.magic == b"\x21\x3C\x74\x68"))  else (GpuBinary.FileKinds.kpack if self.magic == b"\x4B\x50\x41\x4B" else (GpuBinary.FileKinds.aks2 if self.magic == b"\x41\x4B\x53\x32" else (GpuBinary.FileKinds.host if  ((self.coff_machine == 23117) or (self.coff_machine == 34404) or (self.coff_machine == 43620) or (self.coff_machine == 42561) or (self.coff_machine == 42574) or (self.coff_machine == 332) or ( ((self.magic == b"\x00\x00\xFF\xFF") and (self.bigobj_class == b"\xC7\xA1\xBA\xD1")) ))  else GpuBinary.FileKinds.other))))))))
        return getattr(self, '_m_kind', None)

    @property
    def magic(self):
        """No file of a known kind is shorter than a COFF header."""
        if hasattr(self, '_m_magic'):
            return self._m_magic

        if self._io.size() >= 20:
            pass
            _pos = self._io.pos()
            self._io.seek(0)
            self._m_magic = self._io.read_bytes(4)
            self._io.seek(_pos)

        return getattr(self, '_m_magic', None)

    @property
    def members(self):
        if hasattr(self, '_m_members'):
            return self._m_members

        if self.kind == GpuBinary.FileKinds.archive:
            pass
            self._m_members = []
            for i in range(len(self.content.members)):
                self._m_members.append(GpuBinary.GpuMember(i, self._io, self, self._root))


        return getattr(self, '_m_members', None)

    @property
    def num_parts(self):
        if hasattr(self, '_m_num_parts'):
            return self._m_num_parts

        self._m_num_parts = (len(self.content.offload_sections) if self.kind == GpuBinary.FileKinds.host else (0 if  ((self.kind == GpuBinary.FileKinds.archive) or (self._io.size() < 20))  else 1))
        return getattr(self, '_m_num_parts', None)

    @property
    def parts(self):
        if hasattr(self, '_m_parts'):
            return self._m_parts

        self._m_parts = []
        for i in range(self.num_parts):
            self._m_parts.append(GpuBinary.GpuPart(i, self._io, self, self._root))

        return getattr(self, '_m_parts', None)


