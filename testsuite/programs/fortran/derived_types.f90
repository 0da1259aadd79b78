! Allocatable and pointer components, extension, bound procedures, and arrays of records.
module meshes
  implicit none
  type field
    character(5) :: name = 'field'
    real(8), allocatable :: now(:, :)
    real(8), pointer :: next(:, :) => null()
    integer(2) :: steps = 0
  end type
  type extent
    integer :: nx, ny
  end type
  type, extends(extent) :: mesh
    type(field) :: layers(2)
    real(8) :: rate
  contains
    procedure :: diffuse
  end type
  type particle
    logical(1) :: is_alive
    real(8) :: at(3)
    integer(1) :: charge
  contains
    procedure :: distance
  end type
contains
  subroutine diffuse(this, layer)
    class(mesh), intent(inout) :: this
    integer, intent(in) :: layer
    integer :: i, j
    !$acc parallel loop collapse(2) default(present)
    do j = 1, this%ny
      do i = 1, this%nx
        this%layers(layer)%next(i, j) = this%rate * (this%layers(layer)%now(i - 1, j) &
                                                     + this%layers(layer)%now(i, j + 1))
      end do
    end do
    associate (now => this%layers(layer)%now, next => this%layers(layer)%next)
      !$acc kernels present(now, next)
      now(1:this%nx, 1:this%ny) = next
      !$acc end kernels
    end associate
  end subroutine

  pure real(8) function distance(self, scale)
    !$acc routine seq
    class(particle), intent(in) :: self
    real(8), intent(in) :: scale
    distance = scale * sum(abs(self%at))
  end function

  include 'parts/digest.inc'
end module

program derived_types
  use meshes
  implicit none
  integer, parameter :: n = 30
  type(mesh) :: grid
  class(extent), allocatable :: any_extent
  type(particle) :: swarm(n), moved
  real(8) :: far(n)
  integer :: i, layer
  grid%extent = extent(n, 20)
  grid%rate = 0.4d0
  !$acc enter data copyin(grid)
  do layer = 1, 2
    allocate(grid%layers(layer)%now(0:n + 1, 0:21), grid%layers(layer)%next(n, 20))
    grid%layers(layer)%now = reshape([(mod(i * layer, 13), i = 1, (n + 2) * 22)], [n + 2, 22])
    !$acc enter data copyin(grid%layers(layer)%now) create(grid%layers(layer)%next)
    call grid%diffuse(layer)
    call grid%diffuse(layer)
    !$acc exit data copyout(grid%layers(layer)%now) delete(grid%layers(layer)%next)
    call show(grid%layers(layer)%name, [grid%layers(layer)%now])
  end do
  !$acc exit data delete(grid)

  !$acc kernels copy(grid%layers(1)%now(:, 3:4))
  grid%layers(1)%now(:, 3) = grid%layers(1)%now(:, 4) * size(grid%layers(2)%now, 2)
  !$acc end kernels
  call show('section', [grid%layers(1)%now])

  ! The host cannot pick this component, since a call changes the subscript.
  layer = 1
  deallocate(grid%layers(2)%next)
  allocate(grid%layers(2)%next(3, 2))
  !$acc parallel
  far(1) = grid%layers(layer)%steps
  call next_layer()
  far(2) = grid%layers(layer)%steps + size(grid%layers(layer)%next)
  !$acc end parallel
  print *, far(1:2)

  allocate(any_extent, source=grid)
  select type (known => any_extent)
  type is (mesh)
    !$acc kernels
    far = known%rate * known%layers(2)%now(1:n, 5)
    !$acc end kernels
  end select
  call show('select type', far)

  !$acc parallel loop private(moved)
  do i = 1, n
    moved = particle(mod(i, 3) > 0, [1d0, -2d0, 0.5d0 * i], -1)
    moved%at = moved%at * 2
    swarm(i) = moved
  end do
  !$acc kernels
  swarm%at(2) = swarm%at(3) + 1
  where (.not. swarm%is_alive) swarm%at(1) = 0
  do i = 1, n
    far(i) = swarm(i)%distance(2d0)
  end do
  !$acc end kernels
  call show('particles', [far, swarm%at(1)])
contains
  subroutine next_layer()
    layer = layer + 1
  end subroutine
end program
