std = "lua54"
read_globals = { "dymem" }
max_line_length = 100
