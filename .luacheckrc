std = "lua54"
read_globals = { "dymem" }
max_line_length = 100
files["share/lua/library"] = { ignore = { "1..", "2..", "631" } } -- declarations only
