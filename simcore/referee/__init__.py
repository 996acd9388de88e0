"""Judge what people write down (turns, scores and game records) by the engine's own rule book."""
