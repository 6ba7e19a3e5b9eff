"""Every fault that is looked for, in order. A new one is a rule and a row of this table."""

from enc2dec.checks.faults import form, padding, target

FAULTS = (*form.FAULTS, *target.FAULTS, *padding.FAULTS)
