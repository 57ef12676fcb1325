"""Builds `data/dictionary.npz`: characters, words, lemmas and the tagger."""
