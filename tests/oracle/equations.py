"""Each model as its paper prints it: one example and one word at a time, with nothing folded.

Equation numbers are those of Tay, Luu and Hui (2017). Only the tensors' names and layouts come from the engine.
"""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field

import torch
from torch import Tensor, cat, sigmoid, softmax, stack, tanh

from corpus import Example
from lattice import PriorPath, prior_paths
from product import Model, Weights

State = tuple[Tensor, Tensor]  # h and c


@dataclass
class Trace:
    """One example's way through a model."""

    presence: Tensor  # by word: what its vectors are multiplied by, as context
    logits: Tensor = field(init=False)
    inputs: list[Tensor] = field(default_factory=list)  # by word
    attention: list[Tensor] = field(default_factory=list)  # by hop
    scores: list[Tensor] = field(default_factory=list)  # by hop, before the distance term
    shares: list[dict[str, Tensor]] = field(default_factory=list)  # by hop: what each part gives to the scores
    trust: dict[PriorPath, Tensor] = field(default_factory=dict)


def correlation(m: Tensor, a: Tensor) -> Tensor:
    """Eq. 6."""
    j = torch.arange(len(a))
    return (m[j] * a[(j[:, None] + j) % len(a)]).sum(1)


def convolution(m: Tensor, a: Tensor) -> Tensor:
    """Eq. 9."""
    j = torch.arange(len(a))
    return (m[j] * a[(j[:, None] - j) % len(a)]).sum(1)


def position(at: int, term: range) -> Tensor:
    """One-hot, from far before the term to far after it."""
    marks = torch.zeros(15, dtype=torch.float64)
    if term:
        band = bisect_right([1, 2, 3, 4, 6, 9, 14], min(abs(at - j) for j in term))
        marks[7 - band if at < term.start else 7 + band] = 1
    return marks


class Oracle:
    def __init__(self, model: Model, vectors: Weights | None = None) -> None:
        """`vectors` are pretrained ones, which stand in for words that training lacks."""
        self.model, self.settings, self.vectors = model, model.settings, vectors or {}
        self.p = {name: value.clone().requires_grad_() for name, value in model.weights.items()}

    def run(self, example: Example, presence: Tensor | None = None) -> Trace:
        kind = self.settings["model"]
        network = {
            "nbow": self.nbow,
            "lstm": self.lstm,
            "td-lstm": self.td_lstm,
            "at-lstm": self.at_lstm,
            "atae-lstm": self.at_lstm,
            "dag-lstm": self.dag_lstm,
        }.get(kind, self.memory_network)
        trace = Trace(torch.ones(len(example.words), dtype=torch.float64) if presence is None else presence)
        trace.inputs = self.context("A", example, trace)
        trace.logits = network(example, trace)
        return trace

    def loss(self, examples: list[Example]) -> Tensor:
        """Mean cross-entropy (Eq. 14), where with class weights every label has the same total weight."""
        counts = Counter(example.label for example in examples)
        total = torch.zeros((), dtype=torch.float64)
        for example in examples:
            weight = len(examples) / (len(counts) * counts[example.label]) if self.settings["class_weights"] else 1
            total = total - weight * softmax(self.run(example).logits, 0)[self.model.labels.index(example.label)].log()
        return total / len(examples)

    # Parts that the models share.

    def embed(self, table: str, words: list[str]) -> list[Tensor]:
        rows, known = self.p["words" if self.settings["freeze"] else table], self.model.vocabulary
        return [
            rows[known.index(word)] if word in known else self.vectors.get(word, rows[0]).clone().requires_grad_()
            for word in words
        ]

    def context(self, table: str, example: Example, trace: Trace) -> list[Tensor]:
        return [share * x for share, x in zip(trace.presence, self.embed(table, example.words))]

    def aspect(self, table: str, example: Example) -> Tensor:
        """A row for each word of the term, or the one row of the category."""
        if example.category:
            return self.p["B"][self.model.categories.index(example.category)][None]
        return stack(self.embed(table, [example.words[i] for i in example.term]))

    def term(self, example: Example) -> range:
        """The term's words, or a category's anchor: the word that the detector weighs most toward it."""
        if not (example.category and self.settings["anchor"]):
            return example.term
        column, known = self.model.detector[:, self.model.categories.index(example.category) - 1], self.model.vocabulary
        weights = [column[known.index(word)] if word in known else 0 for word in example.words]
        strongest = weights.index(max(weights))
        return range(strongest, strongest + 1)

    def attend(self, scores: list[Tensor], example: Example, trace: Trace) -> Tensor:
        away = [min((abs(i - j) for j in self.term(example)), default=0) for i in range(len(scores))]
        trace.scores.append(stack(scores))
        trace.attention.append(softmax(stack([z - self.settings["distance"] * n for z, n in zip(scores, away)]), 0))
        return trace.attention[-1]

    def output(self, x: Tensor) -> Tensor:
        return self.p["W"] @ x + self.p["b"][0]

    # Memory networks.

    def shares(self, m: Tensor, a: Tensor) -> dict[str, Tensor]:
        """The terms whose sum is a word's score."""
        p = self.p
        match self.settings["model"]:
            case "dot":  # Eq. 1
                return {"score": a @ m}
            case "memnn":  # Eq. 2, with the tanh of Tang, Qin and Liu (2016)
                return {"score": tanh(cat([p["w1"][0], p["w2"][0]]) @ cat([m, a]) + p["b"][0, 0])}
            case "tensor":  # Eq. 3
                slices = self.settings["slices"]
                V = cat([p["V1"].view(slices, -1), p["V2"]], 1)
                bilinear = stack([m @ D @ a for D in p["D"].view(slices, len(m), len(a))])
                weighted = p["u"][0] * tanh(bilinear + V @ cat([m, a]) + p["b"][0])
                return {f"slice {k + 1}": share for k, share in enumerate(weighted)}
        terms = [("h1", convolution), ("h2", correlation)]  # Eq. 11
        terms = [(name, f) for name, f in terms if self.settings["holo"] in ("both", f.__name__)]
        return {f.__name__: p[name][0] @ f(m, a) for name, f in terms}

    def encode(self, example: Example, trace: Trace) -> tuple[list[Tensor], list[Tensor], Tensor]:
        """The memories, the outputs and the first query."""
        if self.settings["encoder"] == "none":
            rows = self.aspect("B", example)
            a = rows.sum(0) if self.settings["query"] == "sum" else rows.mean(0)
            return trace.inputs, self.context("C", example, trace), a
        inputs, X = trace.inputs, {name: self.p[f"{name}.X"] for name in ("lstm", "back")}
        if self.settings["positions"] and self.settings["task"] != "message":
            inputs = [cat([x, position(i, self.term(example))]) for i, x in enumerate(inputs)]
            X = {name: cat([X[name], self.p[f"{name}.D"]], 2) for name in X}
        forward = self.recur("lstm", inputs, X["lstm"])
        backward = self.recur("back", inputs[::-1], X["back"])[::-1]
        states = [f + b for f, b in zip(forward, backward)]
        term = self.term(example)
        if term:
            a = forward[term[-1]] + backward[term[0]]
        else:
            a = backward[0] if example.category else forward[-1] + backward[0]
        return states, states, a + self.aspect("B", example)[0] if example.category else a

    def memory_network(self, example: Example, trace: Trace) -> Tensor:
        memories, outputs, a = self.encode(example, trace)
        for hop in range(self.settings["hops"]):
            if hop and self.settings["hop_transform"]:
                a = self.p["H"] @ a
            shares = [self.shares(m, a) for m in memories]
            trace.shares.append({name: stack([word[name] for word in shares]) for name in shares[0]})
            weights = self.attend([sum(word.values()) for word in shares], example, trace)
            a = a + sum(weight * c for weight, c in zip(weights, outputs))  # Eq. 12 and 15
        return self.p["W"] @ a  # Eq. 13

    # Baselines.

    def nbow(self, example: Example, trace: Trace) -> Tensor:
        return self.output(sum(trace.inputs))

    def zero_state(self) -> State:
        zero = torch.zeros(self.settings["hidden"], dtype=torch.float64)
        return zero, zero

    def recur(self, name: str, inputs: list[Tensor], X: Tensor | None = None) -> list[Tensor]:
        X = self.p[f"{name}.X"] if X is None else X
        h, c = self.zero_state()
        states = []
        for x in inputs:
            i, f, g, o = X @ x + self.p[f"{name}.H"] @ h + self.p[f"{name}.b"][:, 0]
            c = sigmoid(f) * c + sigmoid(i) * tanh(g)
            h = sigmoid(o) * tanh(c)
            states.append(h)
        return states

    def lstm(self, example: Example, trace: Trace) -> Tensor:
        return self.output(self.recur("lstm", trace.inputs)[-1])

    def td_lstm(self, example: Example, trace: Trace) -> Tensor:
        left = self.recur("lstm", trace.inputs[: example.term.stop])[-1]
        right = self.recur("back", trace.inputs[example.term.start :][::-1])[-1]
        return cat([self.p["W"], self.p["back.W"]], 1) @ cat([left, right]) + self.p["b"][0]

    def at_lstm(self, example: Example, trace: Trace) -> Tensor:
        p, v = self.p, self.aspect("A", example).mean(0)
        if self.settings["model"] == "atae-lstm":
            states = self.recur("lstm", [cat([x, v]) for x in trace.inputs], cat([p["lstm.X"], p["lstm.V"]], 2))
        else:
            states = self.recur("lstm", trace.inputs)
        if self.settings["at_scores"] == "added":
            scores = [p["w"][0] @ tanh(p["Wh"] @ h + p["Wv"] @ v) for h in states]
        else:
            # As published, the aspect's half cancels in the softmax. So none is stored, and any will do.
            Wv, w = torch.randn(len(v), len(v), dtype=v.dtype), cat([p["w"][0], torch.randn_like(v)])
            scores = [w @ tanh(cat([p["Wh"] @ h, Wv @ v])) for h in states]
        r = sum(alpha * h for alpha, h in zip(self.attend(scores, example, trace), states))
        return self.output(tanh(p["Wp"] @ r + p["Wx"] @ states[-1]))

    # DAG-LSTM. A block's matrices are stored as [child, input, gate, output].

    def step(self, kind: str, shares: Tensor, state: State) -> State:
        """An LSTM block with peepholes. `shares` is what its input and bias give to i, f, g and o."""
        (h, c), (H, P, Q) = state, (self.p[f"{kind}.{name}"] for name in "HPQ")
        i = sigmoid(shares[0] + h @ H[:, 0] + c @ P[:, 0])
        f = sigmoid(shares[1] + h @ H[:, 1] + c @ P[:, 1])
        c = f * c + i * tanh(shares[2] + h @ H[:, 2])
        o = sigmoid(shares[3] + h @ H[:, 3] + c @ Q)
        return o * tanh(c), c

    def merge(self, left: State, right: State) -> tuple[State, Tensor]:
        """The merged state, and how much of the right child's cell it keeps."""
        (h_l, c_l), (h_r, c_r) = left, right
        b, H, P, Q = (self.p[f"merge.{name}"] for name in "XHPQ")

        def sees_h(gate: int) -> Tensor:
            return b[0, gate] + h_l @ H[0, :, gate] + h_r @ H[1, :, gate]

        def sees_both(gate: int) -> Tensor:
            return sigmoid(sees_h(gate) + c_l @ P[0, :, gate] + c_r @ P[1, :, gate])

        i, f_l = sees_both(0), sees_both(1)
        f_r = 1 - f_l if self.settings["merge"] == "tied" else sees_both(2)
        c = f_l * c_l + f_r * c_r + i * tanh(sees_h(-2))
        o = sigmoid(sees_h(-1) + c @ Q)
        return (o * tanh(c), c), f_r.mean()

    def dag_lstm(self, example: Example, trace: Trace) -> Tensor:
        paths = prior_paths(example.words, self.settings)
        before = [self.zero_state()]  # each word
        for t, x in enumerate(trace.inputs):
            kind = "fork" if any(path.first == t + 1 for path in paths) else "chain"
            state = self.step(kind, self.p[f"{kind}.X"] @ x + self.p[f"{kind}.b"][:, 0], before[t])
            for path in (path for path in paths if path.last == t):
                shares = torch.tensordot(torch.tensor(path.features(), dtype=x.dtype), self.p["prior.X"], 1)
                state, trace.trust[path] = self.merge(state, self.step("prior", shares, before[path.first]))
            before.append(state)
        return self.output(before[-1][0])
