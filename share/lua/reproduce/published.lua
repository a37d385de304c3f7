-- The figures that the two papers print:
--   Tay, Luu and Hui, "Dyadic Memory Networks for Aspect-based Sentiment Analysis" (CIKM 2017)
--   Zhu, Sobhani and Guo, "DAG-Structured Long Short-Term Memory for Semantic Compositionality"
--   (NAACL 2016)
local published = {}

---Tables 2 to 4: F1, precision and recall, by column and model.
---@type table<string, table<string, number[]>>
published.scores = {
  laptops3 = {
    nbow = {44.07, 52.88, 47.32},
    lstm = {45.90, 52.07, 50.49},
    ["td-lstm"] = {52.05, 55.80, 54.85},
    ["at-lstm"] = {53.22, 56.13, 53.05},
    ["atae-lstm"] = {47.54, 50.67, 47.76},
    memnn = {52.15, 53.68, 52.86},
    tensor = {55.24, 58.08, 56.60},
    holo = {60.11, 60.15, 60.20},
  },
  restaurants3 = {
    nbow = {51.18, 54.18, 50.83},
    lstm = {56.97, 58.50, 58.05},
    ["td-lstm"] = {48.76, 68.26, 46.97},
    ["at-lstm"] = {52.97, 63.35, 50.24},
    ["atae-lstm"] = {54.08, 55.56, 54.84},
    memnn = {57.49, 58.85, 56.55},
    tensor = {58.61, 60.71, 57.24},
    holo = {58.82, 62.05, 57.82},
  },
  laptops2 = {
    nbow = {66.00, 66.38, 65.71},
    lstm = {67.68, 67.01, 69.03},
    ["td-lstm"] = {70.76, 72.24, 69.77},
    ["at-lstm"] = {71.99, 71.12, 73.78},
    ["atae-lstm"] = {70.93, 70.78, 71.09},
    memnn = {72.50, 73.39, 71.82},
    tensor = {72.05, 71.24, 75.42},
    holo = {74.03, 75.16, 73.19},
  },
  restaurants2 = {
    nbow = {70.26, 81.23, 66.93},
    lstm = {67.43, 74.47, 64.99},
    ["td-lstm"] = {67.59, 79.58, 64.62},
    ["at-lstm"] = {69.56, 76.98, 66.80},
    ["atae-lstm"] = {70.75, 76.50, 68.17},
    memnn = {76.46, 80.74, 72.92},
    tensor = {79.45, 80.77, 79.45},
    holo = {79.73, 81.87, 79.73},
  },
  categories3 = {
    nbow = {50.76, 57.77, 48.49},
    lstm = {53.10, 58.19, 52.46},
    ["at-lstm"] = {61.92, 62.82, 62.87},
    ["atae-lstm"] = {55.61, 56.55, 56.34},
    memnn = {65.44, 69.79, 62.91},
    tensor = {66.64, 68.73, 65.17},
    holo = {63.99, 66.29, 62.43},
  },
  reviews3 = {
    nbow = {50.21, 50.30, 50.18},
    lstm = {50.93, 52.29, 51.11},
    ["at-lstm"] = {50.92, 49.80, 52.38},
    ["atae-lstm"] = {50.47, 49.02, 52.05},
    memnn = {53.03, 54.77, 53.03},
    tensor = {58.59, 59.06, 59.81},
    holo = {55.00, 55.34, 56.56},
  },
  categories2 = {
    nbow = {57.08, 62.08, 57.84},
    lstm = {71.71, 77.57, 69.34},
    ["at-lstm"] = {77.17, 76.48, 77.99},
    ["atae-lstm"] = {73.39, 77.84, 71.20},
    memnn = {81.43, 80.61, 82.43},
    tensor = {81.58, 81.92, 81.25},
    holo = {81.68, 82.67, 79.98},
  },
  reviews2 = {
    nbow = {71.94, 72.50, 71.92},
    lstm = {75.90, 76.40, 78.85},
    ["at-lstm"] = {78.32, 78.95, 78.25},
    ["atae-lstm"] = {77.42, 78.75, 77.39},
    memnn = {80.93, 80.94, 80.92},
    tensor = {81.66, 81.68, 81.65},
    holo = {81.04, 81.04, 81.06},
  },
  stance2 = {
    nbow = {66.99, 67.10, 66.90},
    lstm = {65.80, 65.70, 68.29},
    ["at-lstm"] = {67.35, 67.39, 67.32},
    ["atae-lstm"] = {70.43, 69.77, 71.99},
    memnn = {68.47, 69.26, 67.92},
    tensor = {72.42, 72.11, 72.79},
    holo = {71.24, 71.07, 71.38},
  },
  debates2 = {
    nbow = {53.61, 56.26, 54.93},
    lstm = {58.98, 59.07, 59.13},
    ["at-lstm"] = {61.50, 61.60, 61.77},
    ["atae-lstm"] = {61.61, 62.08, 61.58},
    memnn = {61.96, 62.71, 61.96},
    tensor = {66.17, 66.53, 66.07},
    holo = {63.34, 63.59, 63.27},
  },
}

---Table 5: the overall F1. Section 5.5.4: the parameters, and the seconds an epoch takes on
---Reviews, on a GTX 1070.
---@type table<string, {f1: number, parameters: string, seconds: integer?}>
published.overall = {
  nbow = {f1 = 58.2, parameters = "2K"},
  lstm = {f1 = 61.4, parameters = "724K", seconds = 9},
  ["td-lstm"] = {f1 = 63.6, parameters = "724K"},
  ["at-lstm"] = {f1 = 62.4, parameters = "1.1M", seconds = 11},
  ["atae-lstm"] = {f1 = 61.7, parameters = "1.4M", seconds = 12},
  memnn = {f1 = 66.9, parameters = "101K", seconds = 6},
  tensor = {f1 = 69.2, parameters = "461K", seconds = 9},
  holo = {f1 = 69.0, parameters = "101K", seconds = 55},
}

---Table 6: Holo's F1 with one operator alone.
---@type table<string, {correlation: number, convolution: number}>
published.operators = {
  laptops3 = {correlation = 54.93, convolution = 53.98},
  restaurants3 = {correlation = 61.68, convolution = 55.94},
  categories3 = {correlation = 62.02, convolution = 61.95},
  reviews3 = {correlation = 54.65, convolution = 53.89},
  stance2 = {correlation = 69.79, convolution = 68.89},
  debates2 = {correlation = 62.34, convolution = 61.07},
}

---DAG-LSTM's Table 1, on the tests of 2013 and 2014: the majority baseline, and others' systems.
---@type number[]
published.majority = {29.19, 34.46}

---@type {name: string, f1: number[]}[]
published.systems = {
  {name = "Unigram SVM", f1 = {56.95, 58.58} },
  {name = "SemEval's third", f1 = {64.86, 69.95} },
  {name = "SemEval's second", f1 = {65.27, 70.14} },
  {name = "SemEval's best", f1 = {69.02, 70.96} },
}

---Its Table 2, and the experiment with the longest n-grams that follows it.
---@type table<string, number[]>
published.paths = {
  full = {70.88, 71.97},
  manual = {69.36, 69.27},
  bigrams = {70.16, 70.77},
  unigrams = {69.55, 69.93},
  automatic = {69.88, 70.58},
  none = {64.00, 66.40},
  longest = {68.81, 69.37},
}

return published
