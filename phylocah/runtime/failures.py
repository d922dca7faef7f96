"""What to tell a user of an exception, whichever door it leaves by."""

from phylocah.errors import PhylocahError


def explain_failure(error: Exception) -> PhylocahError:
    if isinstance(error, PhylocahError):
        return error
    from phylocah.runtime.memory import explain_shortage

    if shortage := explain_shortage(error):
        return shortage
    return PhylocahError("jobs.unexpected", type=type(error).__name__, text=str(error))
