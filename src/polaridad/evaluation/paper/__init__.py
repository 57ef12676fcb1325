"""The experiments of "Sentiment Analysis for Twitter: TASS 2015" (INGEOTEC), run again."""
