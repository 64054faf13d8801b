<cycles cleave="1">
  <library><points name="dust" P="0 0 0" radius="1" /></library>
  <keep first="0" count="1" />
  <object geometry="dust" />
</cycles>
