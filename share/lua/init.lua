-- An example of an init.lua. Copy it to ~/.config/dymem/, and make it your own.
dymem.defaults{epochs = 40, patience = 8}

dymem.command("best [TEXT]", "Name the run with the best dev score, of those that a filter lets by",
  function(words)
    local run = dymem.runs{words[1], sort = "dev"}[1]
    return run and run.run or "there is no such run"
  end)

dymem.key("F11", "eval demo", "Score the selected run on the demo's test file")

dymem.key("Alt-h", function()
  local run = dymem.show()
  local lr = run:status().settings.lr / 2
  run:set{lr = lr}
  return ("lr is now %g"):format(lr)
end, "Halve the selected run's learning rate")
