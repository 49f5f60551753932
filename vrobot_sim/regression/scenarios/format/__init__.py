"""What a scenario's file holds. Every later release must open it, so keys are added here and never changed."""
