"""The coach's use of models: the two-phase review, the gate and the speaker. Nothing here loads without one."""
