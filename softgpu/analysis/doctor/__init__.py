"""What one process would load, what is wrong with that, and what cures it. docs/doctor.md gives the rules.

`software` is what was read. `loader` resolves one binary's libraries, and `process` those of all the roots.
`verdicts` asks `check` about the code that is loaded, and the `*_problems` modules look for other causes.
`diagnosis` puts the two together for one GPU, `steps` orders the `advice`, and `examiner` does all that.
"""
