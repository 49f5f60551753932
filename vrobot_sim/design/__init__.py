"""What a robot and a world are: frozen, validated data in metres and radians, and the files that hold it."""
