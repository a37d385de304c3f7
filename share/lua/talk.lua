-- The talk that `dymem talk` gives: about five minutes, offline. Copy it to start your own.
-- What the words say must hold however training turns out, so results are left to the figures.
local talk = require "dymem.talk"

local demo = {
  data = "demo", lexicons = "opinions", rare = 1000,
  hops = 3, distance = 0.5, batch = 128, epochs = 10, patience = 0,
}
local words = { dim = 64, dyadic_lr = 1 }
for _, entry in ipairs(dymem.fetch()) do
  if entry.name == "glove" and entry.here then words = { vectors = "glove" } end
end

local holo = talk.model("Holo", demo, words, { model = "holo" })
local tensor = talk.model("Tensor", demo, words, { model = "tensor" })
local memnn = talk.model("MemNN", demo, words, { model = "memnn" })
local all = { memnn, tensor, holo }

local review = "Nice [place] but the [burgers] were awful!"

talk.title {
  "What does\nit read?",
  "Aspect sentiment with memory networks",
  caption = "All three models were trained on this machine",
}

talk.text { "Two opinions", [[
  `Nice place but the burgers were awful!`

  Is that good or bad? It depends on the *aspect*.

  - About the *place*, it is positive.
  - About the *burgers*, it is negative.

  Same words, two answers. A model has to work out which of them belong to the aspect.
]] }

talk.text { "Attention", [[
  A *memory network* scores each word against the aspect, then reads the sentence in those
  proportions. That is one hop; ours take three. They differ in the score:

  - *MemNN* feeds word and aspect to a small network.
  - *Tensor* multiplies them, through learned matrices.
  - *Holo* convolves and correlates them.
]], caption = "Tensor and Holo: Tay, Luu and Hui, CIKM 2017." }

talk.train {
  "Watch it learn",
  model = holo, seconds = 25, sentence = review,
  caption = "Holo, live and slowed down. Red is attention.",
}

talk.curves {
  "Three models",
  models = all,
  caption = "One seed each; model-written data and word list. "
    .. "A demo, not a ranking: real reviews are much harder.",
}

talk.confusion {
  "Right and wrong",
  model = holo,
  caption = "Holo on held-out sentences. Rows are the labels, columns its answers.",
}

talk.attention {
  "Side by side",
  models = all, sentence = review,
  caption = "Does the red move when the aspect does?",
}

talk.attention {
  "Learned, or near?",
  models = holo, sentence = "Nice place, [burgers] were awful", parts = true, hop = "last",
  caption = "We gave it a head start: a *distance* term favours words near the aspect. "
    .. "Only the rest was *learned*. Blue is high.",
}

talk.attention {
  "But is that why?",
  models = holo, sentence = review, method = { "attention", "leave-one-out" },
  caption = "Looking at a word is not relying on it. "
    .. "So take each word out in turn, and see what changes.",
}

talk.attention {
  "Your turn",
  models = all, sentence = "Sublime [ramen], snooty [waiter]",
  caption = "Call out a review. Can you fool them?",
}

talk.prompt {
  "Questions",
  model = holo,
  lines = {
    "explain The [soup] was not exactly bad",
    "explain Oh great, another hour waiting for the [bill]",
    "eval demo",
  },
}

talk.title { "Thank you", "Try it on your own data:\\\n`dymem train train=reviews.csv`" }
