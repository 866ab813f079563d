import sys

from softgpu.cli import main

if __name__ == "__main__":
    sys.exit(main())
