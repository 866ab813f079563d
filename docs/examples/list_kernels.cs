// Prints the kernels of every AMDGPU code object in the files that it is given.
// It exits with 1, and says why, if a file has no code object, is damaged, or needs zstd or xz.
using System;
using Kaitai;

class ListKernels {
    // Returns the number of code objects.
    static int List(GpuBinary file) {
        var count = 0;
        if (file.Kind == GpuBinary.FileKinds.Archive) {
            foreach (var member in file.Members) {
                if (member.HasFile) count += List(member.File);
            }
        }
        if (!file.HasImages) return count;
        foreach (var image in file.Images) {
            if (image.IsPacked) throw new NotSupportedException(image.Label);
            if (!image.HasCodeObject) continue;
            count++;
            Console.WriteLine($"code object\t{image.CodeObject.Flags.Machine}");
            foreach (var kernel in image.Kernels) {
                var rsrc2 = kernel.IsLegacy ? kernel.LegacyHeader.ComputePgmRsrc2 : kernel.Descriptor.ComputePgmRsrc2;
                Console.WriteLine(string.Join("\t", "kernel", kernel.Name, kernel.EntryAddress, kernel.Summary,
                    rsrc2.UserSgprCount, kernel.HasMetadata ? kernel.Metadata.Count : 0));
            }
        }
        return count;
    }

    static int Main(string[] paths) {
        var status = 0;
        foreach (var path in paths) {
            Console.WriteLine($"file\t{path}");
            try {
                if (List(GpuBinary.FromFile(path)) == 0) throw new Exception("found no AMDGPU code object");
            } catch (Exception error) {
                Console.Error.WriteLine($"{path}: {error.Message}");
                status = 1;
            }
        }
        return status;
    }
}
