"""The model's constants, in cm, seconds and degrees. A SPREAD is a standard deviation from one robot to the next."""

TICKS_PER_SECOND = 50
TICK = 1 / TICKS_PER_SECOND
TICKS_PER_DRAW = 5  # grip, sensor noise and the battery change more slowly than the motion does
DRAW_INTERVAL = TICKS_PER_DRAW / TICKS_PER_SECOND

# Motors
TOP_SPEED = 20.0
TOP_TURN_RATE = 124.0
STRENGTH_SPREAD = 0.045  # of each top speed, as a fraction
BEND = 0.1  # half the command gives BEND / 4 more than half the top speed
BEND_SPREAD = 0.05
MOTOR_LAG = 0.08  # time constant
MOTOR_LAG_SPREAD = 0.008

# Contact with the mat
SLIP = 0.05  # standard deviation of the grip, as a fraction
SLIP_MEMORY = 0.5  # time constant
VEER_SPREAD = 0.02  # degrees turned for each cm driven forward

# Battery, as fractions of a full charge
LOWEST_FIRST_CHARGE = 0.85
IDLE_DRAIN = 1 / 14_400  # a second
MOTOR_DRAIN = 1 / 3_600  # a second more, at full speed
SAG = 0.2  # the share of the motors' speed that an empty battery loses

# Sensors
GYRO_SCALE_SPREAD = 0.004
GYRO_DRIFT_SPREAD = 0.02  # deg/s
GYRO_NOISE = 0.15  # deg/s
TILT_NOISE = 0.15  # degrees of pitch and roll
ODOMETRY_SCALE_SPREAD = 0.015
ODOMETRY_NOISE = 0.02  # as a fraction of the speed
