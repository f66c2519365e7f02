simulator: epidemic
people: 300
width: 18   # in squares
height: 11
ill_at_first: 5
days_ill: 8
beds: 60    # in its hospital
