"""What the user asks for, whichever door it comes through: a verb, an input and options.

The four `*_options` declare each option once, as an `Option` of `declaring`, whose value has one
of the `forms`. `verbs` is the table of verbs, and `request` checks a whole request.
The help reads all this, so none of it loads NumPy.
"""
