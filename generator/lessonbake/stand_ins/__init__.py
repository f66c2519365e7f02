"""What matplotlib needs of compiled code, in Python and numpy, since it has no wheel for the browser.

These rely on private interfaces of the pinned matplotlib. Delete the folder once there is such a wheel.
"""
