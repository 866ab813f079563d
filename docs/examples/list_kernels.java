// Prints the kernels of every AMDGPU code object in the files that it is given.
// It exits with 1, and says why, if a file has no code object, is damaged, or needs zstd or xz.
import java.io.IOException;

class ListKernels {
    // Returns the number of code objects.
    static int list(GpuBinary file) throws IOException {
        int count = 0;
        if (file.kind() == GpuBinary.FileKinds.ARCHIVE) {
            for (var member : file.members()) {
                if (member.hasFile()) count += list(member.file());
            }
        }
        if (!file.hasImages()) return count;
        for (var image : file.images()) {
            if (image.isPacked()) throw new IOException(image.label());
            if (!image.hasCodeObject()) continue;
            count++;
            System.out.println("code object\t" + image.codeObject().flags().machine());
            for (var kernel : image.kernels()) {
                var rsrc2 = kernel.isLegacy()
                    ? kernel.legacyHeader().computePgmRsrc2() : kernel.descriptor().computePgmRsrc2();
                System.out.printf("kernel\t%s\t%d\t%s\t%d\t%d%n", kernel.name(), kernel.entryAddress(),
                    kernel.summary(), rsrc2.userSgprCount(), kernel.hasMetadata() ? kernel.metadata().count() : 0);
            }
        }
        return count;
    }

    public static void main(String[] paths) {
        int status = 0;
        for (var path : paths) {
            System.out.println("file\t" + path);
            try {
                if (list(GpuBinary.fromFile(path)) == 0) throw new IOException("found no AMDGPU code object");
            } catch (IOException | RuntimeException error) {
                System.err.println(path + ": " + error);
                status = 1;
            }
        }
        System.exit(status);
    }
}
