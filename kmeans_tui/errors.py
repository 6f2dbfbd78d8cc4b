"""The one exception that is the user's to mend. Any other is a bug, and shows as one."""


class InputError(ValueError):
    """Bad data or settings. The message is a sentence that names the cause and what to do."""


# What an interface reports as a sentence: the user's mistakes, and the machine's refusals.
EXPECTED_ERRORS = InputError, OSError, MemoryError
