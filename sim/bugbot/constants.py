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

# Contact with solid things
ROBOT_RADIUS = 5.0
SOLID_HEIGHT = 8.0  # of every wall, box, post and blob
FRICTION = 0.6  # the sliding speed lost for each cm/s of push into a surface
BUMP_TICKS = 15  # how long bumped() stays true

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

# The range sensor and the camera, which are both on the nose
NOSE_HEIGHT = 3.0
LONGEST_RANGE = 400
RANGE_FIELD = 45.0  # degrees, across and up
RANGE_SCALE_SPREAD = 0.01
RANGE_NOISE = 0.3  # cm
RANGE_NOISE_GROWTH = 0.01  # cm more for each cm of range
FRAME_WIDTH, FRAME_HEIGHT = 320, 240
FOCAL_LENGTH = 92.0  # px
CAMERA_AIM_SPREAD = 0.5  # degrees to one side
PIXEL_NOISE = 0.7
LINE_AHEAD = 10.0  # cm from the nose to where line() looks
LINE_ANGLE_NOISE = 1.0  # degrees
TAG_HEIGHT = 5.0  # of its middle
TAG_RANGE = 150.0
TAG_DISTANCE_NOISE = 0.02  # as a fraction
