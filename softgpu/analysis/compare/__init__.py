"""One build against another, or against a policy: `diff` and `gate`."""
